package dev.braid.delivery.changefeed;

import static dev.braid.delivery.kafka.Broker.text;
import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Start;
import dev.braid.core.time.Hlc;
import dev.braid.delivery.Delivery;
import dev.braid.delivery.kafka.Broker;
import dev.braid.delivery.kafka.Deliveries;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.TestDatabase;
import dev.braid.test.SimulatedPhoenix;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

@Timeout(120)
class ChangefeedTest {
  private final String prefix = Broker.newName();
  private final String into = "kafka://" + Broker.ADDRESS + "?topic_prefix=" + prefix;
  private final TestDatabase db = new TestDatabase();

  @AfterEach
  void close() {
    db.close();
  }

  private void create(String scope, String suffix, String options) {
    db.run("CREATE CHANGEFEED FOR " + scope + " INTO '" + into + suffix + "' " + options);
  }

  private List<String> messages(String topic, int count) {
    waitUntil(() -> Broker.committed(prefix + topic).size() >= count);
    return Broker.committed(prefix + topic).stream()
        .map(record -> text(record.key()) + " " + text(record.value()))
        .toList();
  }

  private static String row(int qty) {
    return "{\"ID\":1,\"NOTE\":\"note\",\"QTY\":" + qty + "}";
  }

  private List<Hlc> timestamps() {
    try (Braid braid = Braid.connect(db.url)) {
      return braid.stream("orders_cdc")
          .untilNow()
          .events()
          .map(ChangeEvent::timestamp)
          .collectList()
          .block();
    }
  }

  @Test
  void eachEnvelopeHasItsFormAndBeginsWithTheExistingRows() {
    db.write(1);
    create("TABLE orders", "a", "");
    create("TABLE orders", "b", "WITH envelope = 'row'");
    create("TABLE orders", "c", "WITH envelope = 'key_only'");
    create("TABLE orders", "d", "WITH diff, updated, initial_scan = 'no'");
    db.run(TestDatabase.upsert(1, 2), "DELETE FROM orders");

    assertThat(messages("aORDERS", 3))
        .containsExactly(
            "[1] {\"after\":" + row(1) + "}",
            "[1] {\"after\":" + row(2) + "}",
            "[1] {\"after\":null}");
    assertThat(messages("bORDERS", 3))
        .containsExactly("[1] " + row(1), "[1] " + row(2), "[1] null");
    assertThat(messages("cORDERS", 3)).containsExactly("[1] ", "[1] ", "[1] ");
    List<Hlc> at = timestamps();
    assertThat(messages("dORDERS", 2))
        .containsExactly(
            "[1] {\"after\":"
                + row(2)
                + ",\"before\":"
                + row(1)
                + ",\"updated\":\""
                + at.get(1)
                + "\"}",
            "[1] {\"after\":null,\"before\":" + row(2) + ",\"updated\":\"" + at.get(2) + "\"}");
  }

  @Test
  void aCursorBeginsAfterItsCommitAndAScanShowsTheRowsAsOfIt() {
    db.write(1, 1, 1);
    String options = "WITH envelope = 'row', cursor = '" + timestamps().get(1) + "'";
    create("TABLE orders", "a", options);
    create("TABLE orders", "b", options + ", initial_scan = 'yes'");
    create("TABLE orders", "c", options + ", initial_scan = 'only'");

    assertThat(messages("aORDERS", 1)).containsExactly("[1] " + row(3));
    assertThat(messages("bORDERS", 2)).containsExactly("[1] " + row(2), "[1] " + row(3));
    waitUntil(
        () ->
            db.query("SHOW CHANGE STREAMS", feed -> feed.getString("DELIVERY_STATE"))
                .get(2)
                .equals("FINISHED"));
    assertThat(messages("cORDERS", 1)).containsExactly("[1] " + row(2));
  }

  @Test
  void aStartThatWasChosenTakesThePlaceOfTheScanAndCannotContradictAnOption() {
    db.write(1, 1, 1);
    Changefeed feed = Changefeed.into(into).with(Map.of("envelope", "row"));
    try (Braid braid = Braid.connect(db.url)) {
      ChangeStream history = braid.stream("orders_cdc").from(Start.earliest()).untilNow();
      for (Map<String, String> other :
          List.of(
              Map.of("initial_scan", "yes"), Map.of("cursor", timestamps().get(1).toString()))) {
        assertThatThrownBy(() -> Delivery.start(history, "feed", feed.with(other)))
            .hasMessageContaining("two starts");
      }
      try (Delivery delivery = Delivery.start(history, "feed", feed)) {
        delivery.terminated().block();
      }
    }

    assertThat(messages("ORDERS", 1))
        .containsExactly("[1] " + row(1), "[1] " + row(2), "[1] " + row(3));
  }

  @Test
  void resolvedMessagesReachEveryPartitionAlsoOfIdleAndLaterTablesAndKeepTheirPromise() {
    db.run("CREATE TABLE idle (id BIGINT PRIMARY KEY)");
    create("DATABASE", "", "WITH updated, resolved = '1ms'");
    db.write(LongStream.range(0, 50).toArray());
    db.run("CREATE TABLE later (id BIGINT PRIMARY KEY)");
    BigDecimal last = new BigDecimal(Iterables.getLast(timestamps()).toString());

    for (String table : List.of("ORDERS", "IDLE", "LATER")) {
      waitUntil(
          () -> {
            Map<Integer, BigDecimal> resolved = new HashMap<>();
            for (ConsumerRecord<byte[], byte[]> record : Broker.committed(prefix + table)) {
              JsonNode message = Deliveries.json(record.value());
              BigDecimal timestamp =
                  new BigDecimal(
                      message.get(message.has("resolved") ? "resolved" : "updated").asString());
              assertThat(timestamp)
                  .isGreaterThan(resolved.getOrDefault(record.partition(), BigDecimal.ZERO));
              if (message.has("resolved")) {
                resolved.put(record.partition(), timestamp);
              }
            }
            return resolved.size() == 3 && Collections.min(resolved.values()).compareTo(last) >= 0;
          });
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      &sasl_password=hunter2 | | is not of the form
      a/b | | no name that a topic can have
      x | WITH envelope = 'row', diff | has a place for diff
      x | WITH resolved = 'soon' | RESOLVED has a value that it cannot take
      x | WITH cursor = 'hunter2' | CURSOR has a value that it cannot take
      x | WITH cursor = '2200-01-01T00:00:00Z' | to come
      x | WITH updatd | Did you mean UPDATED
      """)
  void aWrongStatementMakesNoFeed(String suffix, String options, String message) {
    assertThatThrownBy(() -> create("TABLE orders", suffix, options == null ? "" : options))
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2");
    assertThat(db.query("SHOW CHANGE STREAMS", feed -> feed.getString(1))).isEmpty();
  }

  @Test
  void phoenixIsRefused() {
    try (SimulatedPhoenix phoenix = SimulatedPhoenix.create();
        Braid braid = Braid.connect(phoenix.dataSource())) {
      phoenix.execute("CREATE TABLE t (id BIGINT PRIMARY KEY)", "CREATE CDC c ON t");
      assertThatThrownBy(() -> Delivery.start(braid.stream("c"), "relay", Changefeed.into(into)))
          .hasMessageContaining("needs whole transactions");
    }
  }
}
