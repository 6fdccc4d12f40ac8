package dev.braid.delivery.kafka;

import static dev.braid.delivery.kafka.Deliveries.drain;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.core.BraidException;
import dev.braid.delivery.Options;
import dev.braid.delivery.Output;
import dev.braid.delivery.Outputs;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.TestDatabase;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Client settings, as SQL gives them, against a listener with TLS and a login. */
@Timeout(120)
class LoginTest {
  private final String topic = Broker.newName();
  private final TestDatabase db = new TestDatabase();
  private final Braid braid = Braid.connect(db.url);
  private final ChangeStream orders = braid.stream("orders_cdc");

  @AfterEach
  void close() {
    braid.close();
    db.close();
  }

  private Output kafka(String password, Map<String, String> trust) {
    return Outputs.of(
        Options.ofSql(
                Map.of(
                    "BROKERS",
                    Broker.SASL_ADDRESS,
                    "TOPIC",
                    topic,
                    "security.protocol",
                    "SASL_SSL",
                    "sasl.mechanism",
                    "PLAIN",
                    "sasl.jaas.config",
                    Broker.LOGIN.formatted(password)))
            .with(trust));
  }

  private static Map<String, String> trusting(String certificate) {
    return Map.of("ssl.truststore.type", "PEM", "ssl.truststore.certificates", certificate);
  }

  @Test
  void aLoginPassesThroughAndAWrongOneHaltsWithoutShowingItself() {
    db.write(1);
    assertThatThrownBy(() -> drain(orders, kafka("wrong-horse", trusting(Broker.CERTIFICATE))))
        .hasMessageContaining("Authentication failed")
        .hasMessageNotContaining("horse");
    drain(orders, kafka(Broker.PASSWORD, trusting(Broker.CERTIFICATE)));
    Deliveries.assertExactlyOnce(topic, orders);
  }

  @Test
  void aBrokerThatIsNotTrustedHalts() {
    assertThatThrownBy(() -> drain(orders, kafka(Broker.PASSWORD, Map.of())))
        .isInstanceOf(BraidException.class)
        .hasMessageContaining("SSL handshake failed");
  }

  @Test
  void aCertificateThatIsNoneHaltsWithoutShowingItself() {
    assertThatThrownBy(() -> drain(orders, kafka(Broker.PASSWORD, trusting("a horse"))))
        .isInstanceOf(BraidException.class)
        .hasMessageContaining("PEM")
        .hasMessageNotContaining("horse");
  }
}
