package dev.braid.delivery.kafka;

import dev.braid.core.Scope;
import dev.braid.delivery.Options;
import dev.braid.delivery.Output;
import dev.braid.delivery.Outputs;
import dev.braid.delivery.Sink;
import dev.braid.delivery.Site;
import dev.braid.delivery.kafka.publish.Brokers;
import dev.braid.delivery.kafka.publish.Publisher;
import dev.braid.delivery.kafka.publish.TopicNames;
import dev.braid.reactor.ChangeStream;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Kafka as an {@link Output}: a consumer that reads committed records gets each change exactly
 * once, and a row's changes in order. It works from any source.
 *
 * <pre>{@code
 * Kafka.to("localhost:9092", "shop.{table}").with(Map.of("FORMAT", "debezium"))
 * }</pre>
 */
public final class Kafka implements Output {
  private static final String TABLE = "{table}";
  private static final Pattern TABLE_IN_ANY_CASE =
      Pattern.compile(TABLE, Pattern.LITERAL | Pattern.CASE_INSENSITIVE);

  private final Options options;
  private final Brokers brokers;
  private final String topic;
  private final boolean debezium;
  private final boolean compacted;

  Kafka(Options options) {
    this.options = options;
    brokers = Brokers.of(options.require("BROKERS", Brokers.FORM), options);
    topic =
        TABLE_IN_ANY_CASE
            .matcher(
                options
                    .require("TOPIC", "a topic's name, in a target as kafka://HOST:PORT/TOPIC")
                    .strip())
            .replaceAll(TABLE);
    TopicNames.requireLegal("TOPIC", topic.replace(TABLE, "T"));
    debezium = options.choice("FORMAT", "json", "debezium").equals("debezium");
    compacted = options.choice("COMPACTION", "none", "key").equals("key");
  }

  /**
   * Delivers to a topic, or to one for each table if the name has <code>{table}</code> in it.
   *
   * @param brokers {@code host:port}, or several with commas between
   */
  public static Kafka to(String brokers, String topic) {
    return (Kafka)
        Outputs.of(Options.of(Map.of("DELIVERY", "kafka", "BROKERS", brokers, "TOPIC", topic)));
  }

  /**
   * With further options, such as {@code FORMAT}, and settings of Kafka's clients, such as {@code
   * security.protocol}.
   */
  public Kafka with(Map<String, String> more) {
    return (Kafka) Outputs.of(options.with(more));
  }

  @Override
  public String target() {
    return brokers + "/" + topic;
  }

  @Override
  public ChangeStream prepare(ChangeStream stream) {
    return debezium ? stream.include(Scope.values()) : stream;
  }

  @Override
  public Sink open(Site site) {
    return new Publisher(
        brokers,
        topic,
        compacted,
        (outlet, start, topics) ->
            new KeyedMessages(
                outlet,
                table -> topic.replace(TABLE, TopicNames.of(table)),
                debezium ? new DebeziumFormat() : new EventFormat()));
  }
}
