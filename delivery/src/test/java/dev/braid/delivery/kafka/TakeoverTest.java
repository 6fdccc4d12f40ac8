package dev.braid.delivery.kafka;

import static dev.braid.delivery.kafka.Deliveries.assertExactlyOnce;
import static dev.braid.delivery.kafka.Deliveries.awaitDelivered;
import static dev.braid.delivery.kafka.Deliveries.drain;
import static dev.braid.reactor.TestDatabase.PATIENCE;
import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.braid.core.Start;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.delivery.DeliveryStatus;
import dev.braid.delivery.Delivery;
import dev.braid.delivery.Options;
import dev.braid.delivery.Output;
import dev.braid.delivery.Sink;
import dev.braid.delivery.Site;
import dev.braid.delivery.kafka.publish.Brokers;
import dev.braid.delivery.kafka.publish.Messages;
import dev.braid.delivery.kafka.publish.Publisher;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.TestDatabase;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** How a relay finds out where the one before it has stopped. */
@Timeout(120)
class TakeoverTest {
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
  void aRelayThatDiesBetweenItsCommitAndItsCheckpointRepeatsNothing() {
    db.write(1, 2);
    try (Mortal first = new Mortal(-1)) {
      awaitDelivered(first.delivery);
      first.cutOff = true;
      db.write(1);
      waitUntil(() -> Broker.committed(topic).size() == 3);
      try (Delivery second = successor()) {
        db.write(1, 3);
        awaitDelivered(second);
      }
    }
    assertExactlyOnce(topic, orders);
  }

  @Test
  void anOpenTransactionAmongOtherPositionsHoldsNoTakeoverUp() {
    db.write(1);
    String elsewhere = Broker.newName();
    drain(orders, Kafka.to(Broker.ADDRESS, elsewhere));
    orders.group("relay").drop().block();
    String others = Broker.positionsOf(elsewhere);
    try (KafkaProducer<byte[], byte[]> other =
        Broker.producer(Map.of("transactional.id", topic, "transaction.timeout.ms", 600_000))) {
      other.initTransactions();
      other.beginTransaction();
      var unused = other.send(new ProducerRecord<>(others, 0, new byte[1], new byte[1]));
      other.flush();
      drain(orders, kafka);
      db.write(1, 2);
      drain(orders, kafka);
      other.abortTransaction();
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
                  Broker.positionsOf(topic),
                  Iterables.getLast(Broker.committed(Broker.positionsOf(topic))).key(),
                  null));
    }
    assertThatThrownBy(() -> drain(orders, kafka))
        .hasMessageContaining("position is not in _braid_positions");

    orders.group("relay").seek(Start.now()).block();
    db.write(2);
    drain(orders, kafka);
    assertExactlyOnce(topic, orders);
  }
}
