package dev.braid.delivery;

import static dev.braid.reactor.TestDatabase.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.braid.core.SourceSettings;
import dev.braid.delivery.binlog.Binlog;
import dev.braid.delivery.binlog.Copy;
import dev.braid.delivery.changefeed.Changefeed;
import dev.braid.delivery.changefeed.ChangefeedReader;
import dev.braid.delivery.kafka.Broker;
import dev.braid.delivery.kafka.Kafka;
import dev.braid.delivery.webhook.Inbox;
import dev.braid.delivery.webhook.Webhook;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.OddValues;
import dev.braid.reactor.OddValues.Cell;
import dev.braid.test.SimulatedPhoenix;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The sources in process, and the outputs. The server's routes and the command have their own. */
@Timeout(120)
class OddValuesTest {
  @ParameterizedTest
  @MethodSource("dev.braid.reactor.OddValues#zones")
  void valuesAndNamesComeUnchangedFromEverySource(String zone) throws SQLException {
    try (OddValues odd = new OddValues(zone);
        SimulatedPhoenix phoenix = SimulatedPhoenix.over(odd.db.dataSource())) {
      OddValues.write(odd.db.dataSource());

      OddValues.assertSelected(odd.db.dataSource());
      for (String stream : List.of(OddValues.STREAM, OddValues.CDC)) {
        OddValues.assertRead(Braid.connect(odd.db.url), stream);
        OddValues.assertRead(Braid.connect(odd.db.dataSource()), stream);
      }
      OddValues.assertRead(
          Braid.connect(
              phoenix.dataSource(),
              SourceSettings.defaults()
                  .withSettleTime(Duration.ofMillis(20))
                  .withMaxLookback(Duration.ofDays(1))),
          OddValues.CDC);
    }
  }

  @ParameterizedTest
  @MethodSource("dev.braid.reactor.OddValues#zones")
  void valuesAndNamesComeUnchangedThroughEveryOutput(String zone, @TempDir Path binlog)
      throws Exception {
    // This starts the broker, which cannot start under a Turkish locale.
    String topic = Broker.newName();
    try (OddValues odd = new OddValues(zone);
        Braid braid = Braid.connect(odd.db.url);
        Inbox inbox = new Inbox()) {
      OddValues.write(odd.db.dataSource());
      deliver(
          braid.stream(OddValues.STREAM),
          Webhook.to(inbox.url(), Webhook.newSecret()),
          Kafka.to(Broker.ADDRESS, topic + "json"),
          Kafka.to(Broker.ADDRESS, topic + "debezium").with(Map.of("format", "debezium")),
          Changefeed.into("kafka://" + Broker.ADDRESS + "?topic_prefix=" + topic)
              .with(Map.of("updated", "", "resolved", "", "initial_scan", "no")),
          Binlog.in(binlog));

      OddValues.assertEvent(OddValues.JSON.readTree(inbox.posts.get(0).body()).at("/events/0"));
      OddValues.assertEvent(
          OddValues.JSON.readTree(
              Iterables.getOnlyElement(Broker.committed(topic + "json")).value()));
      assertConnectReads(Iterables.getOnlyElement(Broker.committed(topic + "debezium")).value());
      assertChangefeed(topic + "my_u0020__u0022_k_u0131_sa_u0022__u0020_t");
      assertThat(Copy.of(binlog).rows("braid." + OddValues.TABLE))
          .containsExactly(
              OddValues.CELLS.stream()
                  .filter(cell -> cell.value() != null)
                  .collect(Collectors.toMap(Cell::name, Cell::binlog)));
    }
  }

  private static void deliver(ChangeStream stream, Output... outputs) {
    Flux.just(outputs)
        .index()
        .flatMap(
            output ->
                Mono.using(
                    () -> Delivery.start(stream.untilNow(), "g" + output.getT1(), output.getT2()),
                    Delivery::terminated))
        .blockLast(PATIENCE);
  }

  /** Connect has no absent field, and its own types for times and for decimals of any scale. */
  private static void assertConnectReads(byte[] message) {
    try (JsonConverter converter = new JsonConverter()) {
      converter.configure(Map.of(), false);
      Struct row = ((Struct) converter.toConnectData("", message).value()).getStruct("after");
      for (Cell cell : OddValues.CELLS) {
        Object value = row.get(cell.name());
        if (value instanceof Struct decimal) {
          value =
              new BigDecimal(new BigInteger(decimal.getBytes("value")), decimal.getInt32("scale"));
        } else if (cell.value() instanceof Instant) {
          value = Instant.parse((String) value);
        }
        assertThat(value).as(cell.name()).isEqualTo(cell.value());
      }
      assertThat(row.get(OddValues.ABSENT)).isNull();
    }
  }

  private static void assertChangefeed(String topic) {
    assertThat(Broker.committed(topic))
        .map(message -> OddValues.JSON.readTree(message.value()).get("after"))
        .filteredOn(Objects::nonNull)
        .containsExactly(OddValues.row());
    OddValues.assertEvent(
        Iterables.getOnlyElement(
            ChangefeedReader.of(Broker.ADDRESS, topic)
                .transactions()
                .blockFirst(PATIENCE)
                .changes()));
  }
}
