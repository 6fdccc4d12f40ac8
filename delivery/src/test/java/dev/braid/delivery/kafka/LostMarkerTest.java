package dev.braid.delivery.kafka;

import static dev.braid.delivery.kafka.Deliveries.assertExactlyOnce;
import static dev.braid.delivery.kafka.Deliveries.awaitDelivered;
import static dev.braid.delivery.kafka.Deliveries.drain;
import static dev.braid.reactor.TestDatabase.PATIENCE;
import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.braid.core.BraidException;
import dev.braid.core.Start;
import dev.braid.core.event.PackedEvent;
import dev.braid.delivery.Delivery;
import dev.braid.delivery.Options;
import dev.braid.delivery.Output;
import dev.braid.delivery.Sink;
import dev.braid.delivery.Site;
import dev.braid.delivery.kafka.publish.Brokers;
import dev.braid.delivery.kafka.publish.Messages;
import dev.braid.delivery.kafka.publish.Outlet;
import dev.braid.delivery.kafka.publish.Publisher;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.TestDatabase;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.acl.AclOperation;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Commits for which the broker writes no marker to some partitions, as one does that is stopping.
 */
@Timeout(120)
class LostMarkerTest {
  private static final long LOST_ROW = 99;
  private static final long LAST_ROW = 100;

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

  /** Loses the markers of the commit that has one row, and halts before the next. */
  private final class Unlucky implements Output {
    private final boolean everywhere;

    Unlucky(boolean everywhere) {
      this.everywhere = everywhere;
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
            return event -> write(event, real, outlet);
          });
    }

    private void write(PackedEvent event, Messages real, Outlet outlet)
        throws InterruptedException {
      if (TestDatabase.id(event) == LAST_ROW) {
        throw new BraidException("That is all.");
      }
      real.write(event);
      if (TestDatabase.id(event) == LOST_ROW) {
        // The coordinator is told of a partition only once, so the receipt does not add it again.
        String log = Broker.positionsOf(topic);
        outlet.send(outlet.topic(log), 0, new byte[1], new byte[1], null);
        waitUntil(
            () ->
                Broker.written(topic).size() == 2
                    && Iterables.getLast(Broker.written(log)).key().length == 1);
        Broker.loseMarkers(topic, everywhere ? Set.of(topic, log) : Set.of(topic));
      }
    }
  }

  private void loseMarkers(boolean everywhere) {
    db.write(1);
    try (Delivery delivery = Delivery.start(orders, "relay", new Unlucky(everywhere))) {
      awaitDelivered(delivery);
      db.transaction(TestDatabase.upsert(LOST_ROW, 1), TestDatabase.upsert(LAST_ROW, 1));
      assertThatThrownBy(() -> delivery.terminated().block(PATIENCE)).hasMessage("That is all.");
    }
  }

  @Test
  void aTransactionThatHangsEverywhereIsAbortedAndItsChangesComeOnce() {
    loseMarkers(true);

    try (Delivery delivery = Delivery.start(orders, "relay", kafka)) {
      awaitDelivered(delivery);
      assertThat(delivery.status().lastError()).contains("has been aborted");
    }

    assertExactlyOnce(topic, orders);
  }

  @Test
  void aLoginThatMayNotReadDeliversButNotPastATransactionThatHangs() {
    loseMarkers(true);
    Broker.allow(topic, AclOperation.WRITE, AclOperation.DESCRIBE_CONFIGS);
    Kafka writeOnly =
        Kafka.to(Broker.SASL_ADDRESS, topic)
            .with(
                Map.of(
                    "security.protocol", "SASL_SSL",
                    "sasl.mechanism", "PLAIN",
                    "sasl.jaas.config", Broker.LOGIN.formatted(Broker.PASSWORD),
                    "ssl.truststore.type", "PEM",
                    "ssl.truststore.certificates", Broker.CERTIFICATE));
    try (Delivery delivery = Delivery.start(orders, "relay", writeOnly)) {
      waitUntil(() -> delivery.status().lastError() != null);
      assertThat(delivery.status().lastError()).contains("let the login Read");
      assertThat(Broker.written(topic)).hasSize(2);
    }

    drain(orders, kafka);
    db.write(2);
    drain(orders, writeOnly);
    assertExactlyOnce(topic, orders);
  }

  @Test
  void oneThatHangsInPartHaltsAndMovingTheGroupLosesNothing() {
    loseMarkers(false);

    assertThatThrownBy(() -> drain(orders, kafka))
        .hasMessageMatching(
            "Kafka has lost the end .* hangs in " + topic + "-\\d from offset \\d+\\. .*");
    assertThat(Broker.written(topic)).hasSize(2);
    orders.group("relay").seek(Start.earliest()).block(PATIENCE);
    drain(orders, kafka);

    assertThat(Broker.committed(topic))
        .map(record -> Deliveries.json(record.key()).at("/key/ID").asLong())
        .containsExactlyInAnyOrder(1L, 1L, LOST_ROW, LOST_ROW, LAST_ROW);
  }
}
