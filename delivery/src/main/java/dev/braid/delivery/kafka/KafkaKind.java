package dev.braid.delivery.kafka;

import dev.braid.delivery.Options;
import dev.braid.delivery.Output;
import dev.braid.delivery.OutputKind;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code DELIVERY = 'kafka'}, and the target {@code kafka://HOST:PORT/TOPIC}. */
public final class KafkaKind implements OutputKind {
  private static final Pattern TARGET =
      Pattern.compile("kafka://([^/]*)(?:/(.*))?", Pattern.CASE_INSENSITIVE);

  @Override
  public String name() {
    return "kafka";
  }

  @Override
  public List<String> options() {
    return List.of("BROKERS", "TOPIC", "FORMAT", "COMPACTION");
  }

  @Override
  public boolean takesSettings() {
    return true;
  }

  @Override
  public @Nullable Map<String, String> optionsOf(String target) {
    Matcher parts = TARGET.matcher(target);
    if (!parts.matches()) {
      return null;
    }
    return parts.group(2) == null
        ? Map.of("BROKERS", parts.group(1))
        : Map.of("BROKERS", parts.group(1), "TOPIC", parts.group(2));
  }

  @Override
  public Output build(Options options) {
    return new Kafka(options);
  }
}
