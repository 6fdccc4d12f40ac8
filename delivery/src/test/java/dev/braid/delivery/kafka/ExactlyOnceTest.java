package dev.braid.delivery.kafka;

import static dev.braid.delivery.kafka.Deliveries.assertExactlyOnce;
import static dev.braid.delivery.kafka.Deliveries.drain;
import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.core.BraidException;
import dev.braid.core.SourceSettings;
import dev.braid.core.Start;
import dev.braid.core.delivery.DeliveryStatus;
import dev.braid.delivery.Delivery;
import dev.braid.delivery.webhook.OtherProcess;
import dev.braid.delivery.webhook.Statements;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.TestDatabase;
import dev.braid.test.SimulatedPhoenix;
import dev.braid.test.Withheld;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ExactlyOnceTest {

  private final String topic = Broker.newName();
  private final Kafka kafka = Kafka.to(Broker.ADDRESS, topic);
  private final TestDatabase db = new TestDatabase();
  private final Braid braid = Braid.connect(db.url);
  private final ChangeStream orders = braid.stream("orders_cdc");

  @AfterEach
  void close() {
    braid.close();
    db.close();
  }

  @Test
  void aDatabaseThatIsKilledWhileItDeliversGoesOnWhenItOpens(@TempDir Path directory)
      throws Exception {
    String url = "jdbc:braid:file:" + directory.resolve("data");
    List<String> arguments =
        new ArrayList<>(
            List.of(
                url,
                "CREATE TABLE t (id BIGINT PRIMARY KEY, v INTEGER)",
                "CREATE CHANGE STREAM s ON t WITH (DELIVERY = 'kafka', BROKERS = '"
                    + Broker.ADDRESS
                    + "', TOPIC = '"
                    + topic
                    + "')",
                "UPSERT INTO t VALUES "
                    + IntStream.range(0, 500)
                        .mapToObj(id -> "(" + id + ", 0)")
                        .collect(Collectors.joining(", "))));
    arguments.addAll(Collections.nCopies(40, "UPDATE t SET v = v + 1"));
    try (OtherProcess killed = new OtherProcess(entry -> true, arguments.toArray(String[]::new))) {
      waitUntil(() -> !Broker.written(topic).isEmpty());
    }
    try (Statements sql = new Statements(url);
        Braid reopened = Braid.connect(url)) {
      sql.run("UPDATE t SET v = -1");
      waitUntil(() -> sql.stream().get("LAG_MILLIS").equals("0"));
      assertExactlyOnce(topic, reopened.stream("s"));
    }
  }

  @Test
  void aBrokerThatRestartsUnderLoadLosesAndRepeatsNothing() {
    AtomicBoolean writing = new AtomicBoolean(true);
    try (Delivery delivery =
        Delivery.start(
            orders,
            "relay",
            kafka.with(
                Map.of(
                    "max.block.ms",
                    "500",
                    "request.timeout.ms",
                    "1000",
                    "default.api.timeout.ms",
                    "1000",
                    "reconnect.backoff.max.ms",
                    "100")))) {
      CompletableFuture<Void> writer =
          CompletableFuture.runAsync(
              () -> {
                while (writing.get()) {
                  db.write(1, 2, 3, 4, 5, 1);
                  LockSupport.parkNanos(10_000_000);
                }
              });
      waitUntil(() -> Broker.written(topic).size() > 20);
      Broker.restart(
          () ->
              waitUntil(
                  () -> String.valueOf(delivery.status().lastError()).contains(Broker.ADDRESS)));
      writing.set(false);
      writer.join();
      waitUntil(
          () ->
              delivery.status().state() == DeliveryStatus.State.HALTED
                  || delivery.lag().block().isZero());
      if (delivery.status().state() == DeliveryStatus.State.HALTED) {
        // Now and then the broker loses some of a transaction's markers as it stops. A halt by that
        // name is then the right end, which LostMarkerTest brings about on purpose.
        assertThat(delivery.status().lastError()).contains("Kafka has lost the end");
        return;
      }
    } finally {
      writing.set(false);
    }
    assertExactlyOnce(topic, orders);
  }

  @Test
  void aRestoredDatabaseGoesOnFromItsBackupOnceItIsResumed(@TempDir Path folder) throws Exception {
    Path backup = folder.resolve("backup");
    try (Statements sql = new Statements("jdbc:braid:file:" + folder.resolve("data"))) {
      sql.run(
          "CREATE TABLE t (id BIGINT PRIMARY KEY, v VARCHAR)",
          "CREATE CHANGE STREAM s ON t WITH (BROKERS = '"
              + Broker.ADDRESS
              + "', TOPIC = '"
              + topic
              + "')",
          "UPSERT INTO t VALUES (1, 'sent')");
      waitUntil(() -> sql.stream().get("LAG_MILLIS").equals("0"));
      sql.run(
          "ALTER CHANGE STREAM s PAUSE",
          "UPSERT INTO t VALUES (1, 'pending')",
          "BACKUP TO '" + backup + "'",
          "ALTER CHANGE STREAM s RESUME",
          "UPSERT INTO t VALUES (1, 'lost')");
      waitUntil(() -> sql.stream().get("LAG_MILLIS").equals("0"));
    }
    try (Statements sql = new Statements("jdbc:braid:file:" + backup)) {
      sql.run("UPSERT INTO t VALUES (1, 'new')", "ALTER CHANGE STREAM s RESUME");
      waitUntil(
          () -> {
            Map<String, String> stream = sql.stream();
            assertThat(stream.get("DELIVERY_STATE")).as("%s", stream).isNotEqualTo("HALTED");
            return stream.get("LAG_MILLIS").equals("0");
          });
    }
    assertThat(Broker.committed(topic))
        .map(record -> Deliveries.json(record.value()).at("/after/V").asString())
        .containsExactly("sent", "pending", "lost", "pending", "new");
  }

  @Test
  void aNamesakeInThisOrAnotherDatabaseHasAPositionOfItsOwn() {
    db.run("CREATE CHANGE STREAM s ON orders");
    try (TestDatabase other = new TestDatabase();
        Braid second = Braid.connect(other.url)) {
      other.run("CREATE CHANGE STREAM s ON orders");
      other.write(7);
      db.write(1);
      drain(braid.stream("s"), kafka);
      drain(second.stream("s"), kafka);
    }
    db.run("DROP CHANGE STREAM s", "CREATE CHANGE STREAM s ON orders");
    db.write(2);
    drain(braid.stream("s"), kafka);

    assertThat(Broker.committed(topic))
        .map(record -> Deliveries.json(record.key()).at("/key/ID").asLong())
        .containsExactlyInAnyOrder(1L, 2L, 7L);
  }

  @Test
  void anOversizedRecordHaltsTheStreamJustBeforeItselfAlsoInASnapshot() {
    Broker.create(topic, 1, Map.of("max.message.bytes", "2000"));
    db.writeRange(0, 50, 10);
    db.writeRange(50, 51, 3_000_000);
    db.writeRange(51, 60, 10);
    ChangeStream snapshot = orders.from(Start.snapshot());

    assertThatThrownBy(() -> drain(snapshot, kafka))
        .isInstanceOf(BraidException.class)
        .hasMessageMatching(
            "The INSERT on ORDERS at .* \\(id .*\\) makes a record of 3000\\d{3} bytes, and the topic "
                + topic
                + " takes 2000\\. .*")
        .hasMessageNotContaining("nnn");
    assertThat(Broker.committed(topic)).hasSize(50);

    Broker.configure(topic, "max.message.bytes", "4000000");
    drain(snapshot, kafka);
    assertThat(Broker.committed(topic))
        .map(record -> Deliveries.json(record.value()).at("/after/ID").asLong())
        .isEqualTo(LongStream.range(0, 60).boxed().toList());
  }

  @Test
  void phoenixIsDeliveredOnceThroughASplitARestartAndALateWrite() {
    SourceSettings quick =
        SourceSettings.defaults()
            .withSettleTime(Duration.ofMillis(20))
            .withMaxLookback(Duration.ofDays(1));
    try (SimulatedPhoenix phoenix = SimulatedPhoenix.create();
        Braid reader = Braid.connect(phoenix.dataSource(), quick)) {
      phoenix.execute(
          "CREATE TABLE t (id BIGINT PRIMARY KEY, v INTEGER)",
          "CREATE CDC c ON t",
          "UPSERT INTO t VALUES (1, 1), (9, 1)",
          "ALTER TABLE t SPLIT AT (5)");
      Withheld slow = phoenix.delayEvents("UPSERT INTO t VALUES (2, 1)");
      phoenix.execute("UPSERT INTO t VALUES (1, 2), (9, 2)");
      drain(reader.stream("c"), kafka);
      assertThat(Broker.committed(topic)).hasSize(4);

      slow.reveal();
      phoenix.execute("DELETE FROM t WHERE id = 9");
      try (Delivery delivery = Delivery.start(reader.stream("c"), "relay", kafka)) {
        waitUntil(() -> Broker.committed(topic).size() >= 6);
      }
      assertExactlyOnce(topic, reader.stream("c"));
    }
  }
}
