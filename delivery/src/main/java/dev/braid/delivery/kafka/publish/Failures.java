package dev.braid.delivery.kafka.publish;

import com.google.common.base.Throwables;
import dev.braid.core.BraidException;
import java.util.List;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/** Tells Kafka's refusals from its outages. */
public final class Failures {
  private static final List<Class<? extends Exception>> REFUSALS =
      List.of(
          AuthenticationException.class,
          AuthorizationException.class,
          InvalidRecordException.class,
          InvalidTimestampException.class,
          InvalidTopicException.class,
          PolicyViolationException.class,
          UnsupportedVersionException.class);

  private Failures() {}

  /** Throws a {@link BraidException} if trying again will not mend a failure. */
  static void throwIfRefusal(Brokers brokers, Exception failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      // The client's word for a key or a certificate that it cannot use. Some of its subclasses
      // pass.
      if (cause.getClass() == InvalidConfigurationException.class
          || REFUSALS.stream().anyMatch(refusal -> refusal.isInstance(cause))) {
        throw new BraidException(
            brokers
                + " refused: "
                + describe(cause)
                + " Mend the settings, the login, its rights or the topic, and then go on.",
            cause);
      }
    }
  }

  /** Kafka's complaint about a JAAS text quotes a word of it, which may be of the password. */
  public static String describe(Throwable cause) {
    String text = String.valueOf(cause.getMessage());
    return cause instanceof IllegalArgumentException && text.contains("JAAS")
        ? "sasl.jaas.config is missing or malformed."
        : cause.getClass().getSimpleName() + ": " + text + (text.endsWith(".") ? "" : ".");
  }
}
