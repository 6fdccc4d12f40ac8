package dev.braid.delivery.kafka;

import static dev.braid.reactor.TestDatabase.PATIENCE;
import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.core.ChangeEvent;
import dev.braid.core.delivery.DeliveryStatus;
import dev.braid.delivery.Delivery;
import dev.braid.delivery.Output;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.TestDatabase;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What the tests of deliveries to Kafka share. */
public final class Deliveries {
  public static final String EVERY_TYPE =
      "CREATE TABLE every (id BIGINT NOT NULL, tag VARCHAR NOT NULL, b BOOLEAN, i1 TINYINT, i2 SMALLINT, i4 INTEGER, u UNSIGNED_LONG, f FLOAT, d DOUBLE, inf DOUBLE, money DECIMAL(30,4), wide DECIMAL, c CHAR(3), j JSON, bin VARBINARY, dy DATE, tm TIME, ts TIMESTAMP, nums INTEGER ARRAY, stamps TIMESTAMP ARRAY, fam.v VARCHAR, nothing VARCHAR, unwritten VARCHAR, CONSTRAINT pk PRIMARY KEY (id, tag))";

  private Deliveries() {}

  public static void writeEveryType(TestDatabase db) throws SQLException {
    Instant instant = Instant.parse("1969-07-20T20:17:40.123456789Z");
    Object[] values = {
      Long.MAX_VALUE,
      "k\"\\ é😀",
      true,
      -128,
      32767,
      Integer.MIN_VALUE,
      9007199254740993L,
      0.1f,
      0.1 + 0.2,
      Double.NEGATIVE_INFINITY,
      new BigDecimal("-12345678901234567890123456.7890"),
      new BigDecimal("0.000000000000000000001"),
      "abc",
      "{\"a\": [1, 2.5]}",
      new byte[] {0, -1, 7},
      instant,
      instant,
      instant,
      Arrays.asList(1, null, 3),
      List.of(instant),
      "in a family",
      null
    };
    try (Connection connection = db.dataSource().getConnection();
        PreparedStatement upsert =
            connection.prepareStatement(
                "UPSERT INTO every (id, tag, b, i1, i2, i4, u, f, d, inf, money, wide, c, j, bin, dy, tm, ts, nums, stamps, fam.v, nothing) VALUES (?"
                    + ", ?".repeat(values.length - 1)
                    + ")")) {
      for (int i = 0; i < values.length; i++) {
        upsert.setObject(i + 1, values[i]);
      }
      upsert.execute();
    }
  }

  /** Delivers what is there now, and fails as the delivery does. */
  public static void drain(ChangeStream stream, Output output) {
    try (Delivery delivery = Delivery.start(stream.untilNow(), "relay", output)) {
      delivery.terminated().block(PATIENCE);
    }
  }

  public static void awaitDelivered(Delivery delivery) {
    waitUntil(
        () -> {
          assertThat(delivery.status().state())
              .as("%s", delivery.status())
              .isNotEqualTo(DeliveryStatus.State.HALTED);
          return delivery.lag().block().isZero();
        });
  }

  public static JsonNode json(byte[] bytes) {
    return JsonMapper.shared().readTree(bytes);
  }

  /**
   * Checks that a topic has each of a stream's changes once, and those of a row in order and in one
   * partition.
   */
  public static void assertExactlyOnce(String topic, ChangeStream stream) {
    Map<String, List<String>> expected =
        stream
            .untilNow()
            .events()
            .collect(
                Collectors.groupingBy(
                    event -> event.table() + event.key().getLong("id"),
                    Collectors.mapping(ChangeEvent::id, Collectors.toList())))
            .block();
    Map<String, List<String>> found = new HashMap<>();
    Map<String, Integer> partitions = new HashMap<>();
    for (ConsumerRecord<byte[], byte[]> record : Broker.committed(topic)) {
      JsonNode key = json(record.key());
      String row = key.get("table").asString() + key.at("/key/ID").asLong();
      found
          .computeIfAbsent(row, unused -> new ArrayList<>())
          .add(json(record.value()).get("id").asString());
      assertThat(partitions.computeIfAbsent(row, unused -> record.partition()))
          .isEqualTo(record.partition());
    }
    assertThat(found).isNotEmpty().isEqualTo(expected);
  }
}
