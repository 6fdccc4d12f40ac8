package dev.braid.delivery.changefeed;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.Transaction;
import dev.braid.delivery.Options;
import dev.braid.delivery.kafka.publish.Brokers;
import dev.braid.delivery.kafka.publish.Failures;
import dev.braid.delivery.kafka.publish.TopicNames;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;

/**
 * The consumer's side of a changefeed that has {@code updated} and {@code resolved}: whole
 * transactions in commit order, each once, whatever Kafka repeats. It is immutable, and stores
 * nothing.
 *
 * <pre>{@code
 * ChangefeedReader.of("localhost:9092", "ACCOUNTS").after(stored).transactions()
 * }</pre>
 */
public final class ChangefeedReader {
  private final String addresses;
  private final String topic;
  private final Options settings;
  private final Brokers brokers;
  private final @Nullable Position after;

  private ChangefeedReader(
      String addresses, String topic, Options settings, @Nullable Position after) {
    this.addresses = addresses;
    this.topic = topic;
    this.settings = settings;
    this.after = after;
    brokers = Brokers.of(addresses, settings);
  }

  /**
   * Reads the changefeed that writes a topic, from the oldest transaction that is whole. It finds
   * the feed's other topics itself, also those that come later.
   *
   * @param brokers {@code host:port}, or several with commas between
   */
  public static ChangefeedReader of(String brokers, String topic) {
    TopicNames.requireLegal("The topic", topic);
    return new ChangefeedReader(brokers, topic, Options.of(Map.of()), null);
  }

  /** With settings of Kafka's consumer, such as {@code security.protocol}. */
  public ChangefeedReader with(Map<String, String> more) {
    more.keySet()
        .forEach(
            name ->
                checkArgument(name.contains("."), "%s is no setting of Kafka's consumer.", name));
    return new ChangefeedReader(addresses, topic, settings.with(more), after);
  }

  /** Begins after a transaction's position, from this reader or from the feed's own stream. */
  public ChangefeedReader after(Position position) {
    return new ChangefeedReader(addresses, topic, settings, requireNonNull(position, "position"));
  }

  /**
   * Each subscriber has a consumer and a thread of its own, on which it may block. It rides out
   * outages, and fails only with a {@link BraidException}, as when Kafka has deleted messages that
   * it had not read.
   */
  public Flux<Transaction> transactions() {
    return Flux.create(
        sink -> {
          Thread thread = new Thread(() -> emit(sink), "braid-changefeed-" + topic);
          sink.onRequest(more -> LockSupport.unpark(thread))
              .onCancel(() -> LockSupport.unpark(thread));
          thread.setDaemon(true);
          thread.start();
        });
  }

  private void emit(FluxSink<Transaction> sink) {
    try (FeedConsumer consumer = new FeedConsumer(brokers, topic, after)) {
      while (!sink.isCancelled()) {
        for (Transaction transaction : consumer.poll()) {
          while (sink.requestedFromDownstream() == 0 && !sink.isCancelled()) {
            LockSupport.park();
          }
          sink.next(transaction);
        }
      }
    } catch (RuntimeException | Error e) {
      if (!sink.isCancelled()) {
        sink.error(
            e instanceof BraidException
                ? e
                : new BraidException(
                    brokers + " cannot be read: " + Failures.describe(Throwables.getRootCause(e)),
                    e));
      }
    }
  }
}
