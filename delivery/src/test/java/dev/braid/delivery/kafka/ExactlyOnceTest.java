package dev.braid.delivery.kafka;

import static dev.braid.delivery.kafka.Deliveries.assertExactlyOnce;
import static dev.braid.delivery.kafka.Deliveries.awaitDelivered;
import static dev.braid.delivery.kafka.Deliveries.drain;
import static dev.braid.reactor.TestDatabase.PATIENCE;
import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import dev.braid.core.BraidException;
import dev.braid.core.SourceSettings;
import dev.braid.core.Start;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.delivery.DeliveryStatus;
import dev.braid.delivery.Delivery;
import dev.braid.delivery.Options;
import dev.braid.delivery.Output;
import dev.braid.delivery.Sink;
import dev.braid.delivery.Site;
import dev.braid.delivery.webhook.OtherProcess;
import dev.braid.delivery.webhook.Statements;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.TestDatabase;
import dev.braid.test.SimulatedPhoenix;
import dev.braid.test.Withheld;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.SQLException;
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
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ExactlyOnceTest {
  private static final Duration LEASE = Duration.ofMillis(500);

  private final String topic = Broker.newName();
  private final Kafka kafka = Kafka.to(Broker.ADDRESS, topic);
  private final TestDatabase db = new TestDatabase();
  private final Braid braid = Braid.connect(db.url);
  private final ChangeStream orders = braid.stream("orders_cdc");
  private final CheckpointStore store = CheckpointStore.inMemory();

  @AfterEach
  void close() {
    braid.close();
    db.close();
  }

  /**
   * A relay that can lose its store and freeze after it has sent a row, as a process that is killed
   * or paused does.
   */
  private final class Mortal implements Output, AutoCloseable {
    final CompletableFuture<Void> frozen = new CompletableFuture<>();
    final CompletableFuture<Void> thawed = new CompletableFuture<>();
    final long fatalRow;
    final Delivery delivery;
    volatile boolean cutOff;

    Mortal(long fatalRow) {
      this.fatalRow = fatalRow;
      CheckpointStore fragile =
          (CheckpointStore)
              Proxy.newProxyInstance(
                  getClass().getClassLoader(),
                  new Class<?>[] {CheckpointStore.class},
                  (proxy, method, arguments) -> {
                    if (cutOff && method.getExceptionTypes().length > 0) {
                      throw new SQLException("The relay is gone.");
                    }
                    return method.invoke(store, arguments);
                  });
      delivery =
          Delivery.start(orders, "relay", this, group -> group.checkpoints(fragile).lease(LEASE));
    }

    @Override
    public String target() {
      return kafka.target();
    }

    @Override
    public Sink open(Site site) {
      return new Publisher(
          Brokers.of(Broker.ADDRESS, Options.of(Map.of())),
          topic,
          false,
          (outlet, start, topics) -> {
            Messages real = new KeyedMessages(outlet, table -> topic, new EventFormat());
            return event -> {
              real.write(event);
              if (TestDatabase.id(event) == fatalRow) {
                cutOff = true;
                frozen.complete(null);
                thawed.join();
              }
            };
          });
    }

    @Override
    public void close() {
      thawed.complete(null);
      cutOff = false;
      delivery.close();
    }
  }

  private Delivery successor() {
    return Delivery.start(orders, "relay", kafka, group -> group.checkpoints(store).lease(LEASE));
  }

  @Test
  void aRelayThatDiesBeforeItsCommitLeavesNoTraceAndAsAZombieAddsNone() {
    try (Mortal first = new Mortal(99)) {
      db.write(1, 2, 3, 1);
      awaitDelivered(first.delivery);
      db.write(99, 1, 2);
      first.frozen.join();
      waitUntil(() -> Broker.written(topic).size() == 5);

      try (Delivery second = successor()) {
        awaitDelivered(second);
        first.cutOff = false;
        first.thawed.complete(null);
        waitUntil(() -> first.delivery.status().state() == DeliveryStatus.State.STANDBY);
        db.write(2, 1);
        awaitDelivered(second);
      }
    }
    assertThat(Broker.written(topic)).hasSizeGreaterThan(9);
    assertExactlyOnce(topic, orders);
  }

  @Test
  void aRelayThatDiesBetweenItsCommitAndItsCheckpointRepeatsNothingAlsoBehindAnOpenTransaction() {
    db.write(1, 2);
    try (Mortal first = new Mortal(-1);
        KafkaProducer<byte[], byte[]> other = Broker.producer(Map.of("transactional.id", topic))) {
      awaitDelivered(first.delivery);
      other.initTransactions();
      other.beginTransaction();
      var unused = other.send(new ProducerRecord<>(PositionLog.TOPIC, 0, new byte[1], new byte[1]));
      other.flush();

      first.cutOff = true;
      db.write(1);
      waitUntil(() -> Broker.committed(topic).size() == 3);

      try (Delivery second = successor()) {
        waitUntil(() -> second.status().state() == DeliveryStatus.State.RUNNING);
        db.write(1, 3);
        await()
            .during(Duration.ofSeconds(1))
            .atMost(PATIENCE)
            .until(() -> Broker.written(topic).size() == 3);
        other.abortTransaction();
        awaitDelivered(second);
      }
    }
    assertExactlyOnce(topic, orders);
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

  /**
   * The broker stops between transactions. Stopped during a commit, it has left a partition without
   * the commit's marker, which blocks that partition's readers for good.
   */
  @Test
  void aBrokerThatRestartsWhileChangesAreMadeLosesAndRepeatsNothing() {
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
      db.write(1, 2, 3, 4, 5, 1);
      awaitDelivered(delivery);
      assertThat(Broker.committed(topic)).isNotEmpty();
      assertThat(Broker.committed(PositionLog.TOPIC)).isNotEmpty();
      CompletableFuture<Void> down = new CompletableFuture<>();
      CompletableFuture<Void> writer =
          down.thenRunAsync(
              () -> {
                while (writing.get()) {
                  db.write(1, 2, 3, 4, 5, 1);
                  LockSupport.parkNanos(10_000_000);
                }
              });
      Broker.restart(
          () -> {
            down.complete(null);
            waitUntil(() -> delivery.status().state() != DeliveryStatus.State.RUNNING);
          });
      writing.set(false);
      writer.join();
      awaitDelivered(delivery);
      assertThat(delivery.status().lastError()).contains(Broker.ADDRESS);
    } finally {
      writing.set(false);
    }
    assertExactlyOnce(topic, orders);
  }

  @Test
  void aNewGroupGoesOnFromKafkasPositionAndAMovedOneFromItsOwn() {
    db.write(1, 2);
    drain(orders, kafka);
    orders.group("relay").drop().block();
    db.write(1, 3);
    drain(orders, kafka);
    assertExactlyOnce(topic, orders);

    orders.group("relay").seek(Start.earliest()).block();
    drain(orders, kafka);
    assertThat(Broker.committed(topic)).hasSize(8);
  }

  @Test
  void ofTwoRelaysWithSeparateStoresTheOlderHalts() {
    db.write(1);
    try (Delivery older = successor()) {
      awaitDelivered(older);
      db.write(2);
      awaitDelivered(older);
      older.pause();
      try (Delivery newer = Delivery.start(orders, "relay", kafka)) {
        db.write(1);
        awaitDelivered(newer);
        older.resume();
        assertThatThrownBy(() -> older.terminated().block(PATIENCE))
            .hasMessageContaining("Another relay");
        db.write(2);
        awaitDelivered(newer);
      }
    }
    assertExactlyOnce(topic, orders);
  }

  @Test
  void aDeletedPositionHaltsUntilTheGroupIsMoved() {
    db.write(1);
    drain(orders, kafka);
    try (KafkaProducer<byte[], byte[]> producer = Broker.producer(Map.of())) {
      var unused =
          producer.send(
              new ProducerRecord<>(
                  PositionLog.TOPIC,
                  Iterables.getLast(Broker.committed(PositionLog.TOPIC)).key(),
                  null));
    }
    assertThatThrownBy(() -> drain(orders, kafka))
        .hasMessageContaining("position is not in _braid_positions");

    orders.group("relay").seek(Start.now()).block();
    db.write(2);
    drain(orders, kafka);
    assertExactlyOnce(topic, orders);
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
