package dev.braid.delivery;

import static dev.braid.delivery.kafka.Deliveries.awaitDelivered;
import static dev.braid.reactor.TestDatabase.waitUntil;

import dev.braid.core.ChangeEvent;
import dev.braid.delivery.kafka.Broker;
import dev.braid.delivery.kafka.Deliveries;
import dev.braid.delivery.kafka.Kafka;
import dev.braid.delivery.webhook.Inbox;
import dev.braid.delivery.webhook.Webhook;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.Churn;
import dev.braid.reactor.FaultyProxy;
import dev.braid.reactor.FaultyProxy.Fault;
import dev.braid.reactor.OddValues;
import dev.braid.reactor.TestDatabase;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Deliveries behind a faulty network, with time limits short enough for each fault to pass them.
 */
@Timeout(180)
class NetworkTest {
  private final TestDatabase db = new TestDatabase();
  private final Braid braid = Braid.connect(db.url);
  private final ChangeStream orders = braid.stream("orders_cdc");

  @AfterEach
  void close() {
    braid.close();
    db.close();
  }

  private void deliverThroughEachFault(Output output, FaultyProxy proxy) {
    Churn churn = new Churn(db, 1);
    try (Delivery delivery = Delivery.start(orders, "relay", output)) {
      churn.run(3, 1);
      awaitDelivered(delivery);
      for (Fault fault : Fault.values()) {
        int hits = proxy.hits();
        proxy.inflict(fault);
        churn.run(5, 2);
        // A stall lasts until the sender has given up on a connection, whose bytes then come late.
        waitUntil(() -> proxy.hits() > hits + (fault == Fault.STALL ? 1 : 0));
        if (fault == Fault.CUT || fault == Fault.STALL) {
          proxy.mend();
        }
        awaitDelivered(delivery);
      }
    } finally {
      proxy.mend();
    }
  }

  @Test
  void aWebhookLosesNothingAndRepeatsOnlyWholeRequests() throws Exception {
    String secret = Webhook.newSecret();
    try (Inbox inbox = new Inbox();
        FaultyProxy proxy = new FaultyProxy(inbox.port(), 1)) {
      deliverThroughEachFault(
          Webhook.to(proxy.url(), secret).timeout(Duration.ofMillis(500)).maxBodyBytes(4000),
          proxy);

      inbox.verify(secret);
      Map<String, ChangeEvent> byId =
          orders.untilNow().events().collectMap(ChangeEvent::id).block();
      Set<String> requests = new HashSet<>();
      Churn.check(
          db,
          inbox.posts.stream()
              .filter(post -> requests.add(post.id()))
              .flatMap(post -> OddValues.JSON.readTree(post.body()).get("events").valueStream())
              .map(event -> byId.get(event.get("id").stringValue()))
              .toList());
    }
  }

  @Test
  void kafkaGetsEachChangeOnce() {
    String topic = Broker.newName();
    deliverThroughEachFault(
        Kafka.to(Broker.PROXY.address(), topic).with(Map.of("request.timeout.ms", "700")),
        Broker.PROXY);

    Deliveries.assertExactlyOnce(topic, orders);
  }
}
