package dev.braid.delivery.kafka.publish;

import com.google.common.base.Splitter;
import dev.braid.core.BraidException;
import dev.braid.core.delivery.DeliveryProvider.WrongOption;
import dev.braid.delivery.Options;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A cluster's addresses, and the user's settings for its clients. It loads without kafka-clients.
 */
public final class Brokers {
  public static final String FORM = "HOST:PORT, or several with commas between";

  private static final Pattern ADDRESS =
      Pattern.compile("(?:[\\w.-]+|\\[[\\p{XDigit}:.]+]):(\\d{1,5})");
  private static final String BYTES = "org.apache.kafka.common.serialization.ByteArray";

  private final String addresses;
  private final Map<String, String> settings;

  private Brokers(String addresses, Map<String, String> settings) {
    this.addresses = addresses;
    this.settings = Map.copyOf(settings);
  }

  /**
   * Checks the addresses, and the settings among some options.
   *
   * @throws BraidException if one is wrong, or the library is missing
   */
  public static Brokers of(String addresses, Options options) {
    try {
      Class.forName(
          "org.apache.kafka.clients.producer.Producer", false, Brokers.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new BraidException(
          "Kafka's client is not on the class path. Add the dependency org.apache.kafka:kafka-clients.",
          e);
    }
    List<String> each = Splitter.on(',').trimResults().splitToList(addresses);
    for (String address : each) {
      Matcher parts = ADDRESS.matcher(address);
      if (!parts.matches() || Integer.parseInt(parts.group(1)) > 0xFFFF) {
        throw new WrongOption("BROKERS", "Kafka's brokers are not given as " + FORM + ".");
      }
    }
    ClientSettings.check(options);
    return new Brokers(String.join(",", each), options.settings());
  }

  /**
   * Its own limit on a record has room for two images of the largest row, so that raising the
   * topic's is all that a halted delivery needs.
   */
  Map<String, Object> producer(String transactionalId) {
    Map<String, Object> config =
        config(
            Map.of(
                "max.request.size",
                48 << 20,
                "buffer.memory",
                48 << 20,
                "batch.size",
                256 << 10,
                "request.timeout.ms",
                10_000,
                "max.block.ms",
                20_000,
                "transaction.timeout.ms",
                30_000));
    config.putAll(
        Map.of(
            "transactional.id",
            transactionalId,
            "key.serializer",
            BYTES + "Serializer",
            "value.serializer",
            BYTES + "Serializer"));
    return config;
  }

  /** For a consumer that is in no group, and is told where to read. */
  public Map<String, Object> consumer() {
    Map<String, Object> config =
        config(
            Map.of(
                "fetch.max.bytes",
                8 << 20,
                "fetch.max.wait.ms",
                100,
                "max.poll.records",
                2_000,
                "default.api.timeout.ms",
                10_000));
    config.putAll(
        Map.of(
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "none",
            "allow.auto.create.topics",
            false,
            "key.deserializer",
            BYTES + "Deserializer",
            "value.deserializer",
            BYTES + "Deserializer"));
    return config;
  }

  /** A try begins with this client, whose short patience makes an outage show soon. */
  Map<String, Object> admin() {
    boolean chosen =
        settings.containsKey("request.timeout.ms")
            || settings.containsKey("default.api.timeout.ms");
    return config(
        chosen ? Map.of() : Map.of("request.timeout.ms", 5_000, "default.api.timeout.ms", 5_000));
  }

  private Map<String, Object> config(Map<String, Object> defaults) {
    Map<String, Object> config = new HashMap<>(defaults);
    config.put("enable.metrics.push", false);
    // A takeover waits this long at several steps. After a failure it doubles, up to a second.
    config.put("retry.backoff.ms", 10);
    config.putAll(settings);
    config.put("bootstrap.servers", addresses);
    return config;
  }

  @Override
  public String toString() {
    return "kafka://" + addresses;
  }
}
