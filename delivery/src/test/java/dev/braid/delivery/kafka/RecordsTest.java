package dev.braid.delivery.kafka;

import static dev.braid.delivery.kafka.Broker.text;
import static dev.braid.delivery.kafka.Deliveries.drain;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.braid.core.Row;
import dev.braid.core.Start;
import dev.braid.core.jdbc.Sql;
import dev.braid.reactor.Braid;
import dev.braid.reactor.TestDatabase;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class RecordsTest {
  private static final Map<String, String> DEBEZIUM = Map.of("FORMAT", "debezium");

  private final String topic = Broker.newName();
  private final TestDatabase db = new TestDatabase();
  private final Braid braid = Braid.connect(db.url);

  @AfterEach
  void close() {
    braid.close();
    db.close();
  }

  private static Struct connect(byte[] bytes) {
    try (JsonConverter converter = new JsonConverter()) {
      converter.configure(Map.of(), false);
      Struct struct = (Struct) converter.toConnectData("any", bytes).value();
      struct.validate();
      return struct;
    }
  }

  @Test
  void tablesThatShareACompactedTopicKeepTheirOwnRowsAndDeletesLeaveTombstones() {
    db.run(
        "CREATE TABLE users (id BIGINT PRIMARY KEY)",
        "CREATE CHANGE STREAM s ON *",
        "UPSERT INTO users VALUES (1)",
        TestDatabase.upsert(1, 1),
        "DELETE FROM users WHERE id = 1");
    drain(braid.stream("s"), Kafka.to(Broker.ADDRESS, topic).with(Map.of("compaction", "key")));

    Map<String, List<String>> byKey =
        Broker.committed(topic).stream()
            .collect(
                Collectors.groupingBy(
                    record -> text(record.key()),
                    Collectors.mapping(
                        record ->
                            record.value() == null
                                ? "tombstone"
                                : Deliveries.json(record.value()).get("op").asString(),
                        Collectors.toList())));
    assertThat(byKey)
        .isEqualTo(
            Map.of(
                "{\"table\":\"USERS\",\"key\":{\"ID\":1}}",
                List.of("INSERT", "DELETE", "tombstone"),
                "{\"table\":\"ORDERS\",\"key\":{\"ID\":1}}",
                List.of("INSERT")));
  }

  @Test
  void connectReadsEachOperationFromATopicForEachTable() {
    db.run(
        "CREATE TABLE \"my users\" (id BIGINT PRIMARY KEY)",
        "CREATE CHANGE STREAM s ON *",
        TestDatabase.upsert(1, 1));
    Kafka kafka = Kafka.to(Broker.ADDRESS, topic + "{table}").with(DEBEZIUM);
    drain(braid.stream("s").from(Start.snapshot()), kafka);
    db.run(
        TestDatabase.upsert(1, 2),
        "DELETE FROM orders",
        TestDatabase.upsert(1, 3),
        "UPSERT INTO \"my users\" VALUES (1)");
    drain(braid.stream("s"), kafka);

    List<ConsumerRecord<byte[], byte[]>> records = Broker.committed(topic + "ORDERS");
    assertThat(records)
        .map(
            record -> {
              if (record.value() == null) {
                return "tombstone";
              }
              Struct envelope = connect(record.value());
              assertThat(envelope.schema().name()).isEqualTo("ORDERS.Envelope");
              assertThat(envelope.getStruct("source").getString("table")).isEqualTo("ORDERS");
              return envelope.getString("op")
                  + Stream.of("before", "after")
                      .map(envelope::getStruct)
                      .map(row -> row == null ? null : row.getInt64("QTY"))
                      .toList();
            })
        .containsExactly("r[null, 1]", "u[1, 2]", "d[2, null]", "tombstone", "c[null, 3]");
    assertThat(records)
        .map(record -> connect(record.key()).toString())
        .containsOnly("Struct{ID=1}");
    assertThat(Broker.committed(topic + "my_u0020_users"))
        .singleElement()
        .satisfies(user -> assertThat(user.key()).isNotEqualTo(records.get(0).key()));
  }

  @Test
  @SuppressWarnings("JavaUtilDate") // Connect's Timestamp is one.
  void connectReadsEveryTypeExactlyAndNaNHalts() throws SQLException {
    db.run(Deliveries.EVERY_TYPE, "CREATE CDC c ON every");
    Deliveries.writeEveryType(db);
    try (Sql sql = Sql.open(db.dataSource())) {
      sql.update("UPDATE every SET d = ?", Double.NaN);
    }
    assertThatThrownBy(
            () -> drain(braid.stream("c"), Kafka.to(Broker.ADDRESS, topic).with(DEBEZIUM)))
        .hasMessageContaining("has NaN in D");

    Row written = braid.stream("c").events().blockFirst().after();
    Struct row =
        connect(Iterables.getOnlyElement(Broker.committed(topic)).value()).getStruct("after");
    for (String column :
        List.of(
            "ID",
            "TAG",
            "B",
            "I1",
            "I2",
            "I4",
            "U",
            "F",
            "D",
            "INF",
            "MONEY",
            "C",
            "J",
            "BIN",
            "NUMS",
            "FAM.V",
            "NOTHING",
            "UNWRITTEN")) {
      assertThat(row.get(column)).as(column).isEqualTo(written.get(column));
    }
    Struct wide = row.getStruct("WIDE");
    assertThat(new BigDecimal(new BigInteger(wide.getBytes("value")), wide.getInt32("scale")))
        .isEqualTo(written.get("wide"));
    assertThat(((java.util.Date) row.get("DY")).toInstant()).isEqualTo(written.get("dy"));
    assertThat(((java.util.Date) row.get("TM")).toInstant()).isEqualTo(written.get("tm"));
    assertThat(Instant.parse(row.getString("TS"))).isEqualTo(written.get("ts"));
    assertThat(row.<String>getArray("STAMPS")).map(Instant::parse).isEqualTo(written.get("stamps"));
  }
}
