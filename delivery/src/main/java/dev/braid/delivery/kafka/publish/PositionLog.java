package dev.braid.delivery.kafka.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.braid.core.BraidException;
import dev.braid.delivery.Outage;
import dev.braid.delivery.Shift;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The topic in which one delivery keeps its receipts. It is compacted, so unlike a consumer's
 * offsets they never expire. No other delivery writes to it, since a reader of committed records
 * cannot pass anybody's open transaction.
 */
final class PositionLog {
  /** Begins the name of each. */
  static final String PREFIX = "_braid_positions";

  private static final Duration POLL = Duration.ofMillis(20);

  /** Longer than any of Braid's transactions stays open by default. */
  private static final int MOST_IDLE_POLLS = 3_000;

  /** A receipt whose transaction has no end in this log. */
  record Unsettled(Receipt receipt, Reach reach) {}

  private final Brokers brokers;
  private final Cluster cluster;
  private final Shift shift;
  private final byte[] key;
  private final Topic topic;
  private final TopicPartition own;

  /** Small segments keep what a takeover reads small, as only closed ones are compacted. */
  PositionLog(String id, Brokers brokers, Cluster cluster, Shift shift)
      throws InterruptedException {
    this.brokers = brokers;
    this.cluster = cluster;
    this.shift = shift;
    key = id.getBytes(UTF_8);
    topic =
        cluster.require(
            new NewTopic(PREFIX + "-" + id, Optional.of(1), Optional.empty())
                .configs(
                    Map.of(
                        "cleanup.policy",
                        "compact",
                        "segment.bytes",
                        String.valueOf(8 << 20),
                        "max.message.bytes",
                        String.valueOf(4 << 20))));
    own = new TopicPartition(topic.name(), 0);
    if (topic.expires()) {
      throw new BraidException(
          "The topic "
              + topic.name()
              + " would let positions expire. Set its cleanup.policy to compact alone, and resume the delivery.");
    }
  }

  String name() {
    return topic.name();
  }

  /** Adds a receipt to the open transaction. */
  void write(Receipt receipt, Outlet outlet) {
    outlet.send(topic, 0, key, receipt.toBytes(), outlet.reach(own).toHeader());
  }

  /** Reads the last receipt that is committed, once every former producer is fenced. */
  @Nullable Receipt last() throws InterruptedException, Outage {
    ConsumerRecord<byte[], byte[]> last =
        last(cluster.end(own, IsolationLevel.READ_COMMITTED), IsolationLevel.READ_COMMITTED);

    return last == null || last.value() == null ? null : Receipt.of(last.value());
  }

  /** The last receipt of all, if it lies past what is settled. */
  @Nullable Unsettled unsettled() throws InterruptedException, Outage {
    long settled = cluster.end(own, IsolationLevel.READ_COMMITTED);
    long end = cluster.end(own, IsolationLevel.READ_UNCOMMITTED);
    ConsumerRecord<byte[], byte[]> last =
        settled < end ? last(end, IsolationLevel.READ_UNCOMMITTED) : null;
    Reach reach = last == null || last.offset() < settled ? null : Reach.of(last.headers());
    return last == null || reach == null ? null : new Unsettled(Receipt.of(last.value()), reach);
  }

  private @Nullable ConsumerRecord<byte[], byte[]> last(long end, IsolationLevel isolation)
      throws Outage {
    if (end == 0) {
      return null;
    }
    Map<String, Object> config = brokers.consumer();
    config.put("isolation.level", isolation.toString());
    ConsumerRecord<byte[], byte[]> last = null;
    KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(config);
    try {
      consumer.assign(List.of(own));
      consumer.seekToBeginning(List.of(own));
      for (int idle = 0; consumer.position(own) < end; idle++) {
        if (shift.isOver()) {
          throw new CancellationException();
        }
        if (idle > MOST_IDLE_POLLS) {
          throw new Outage(
              own.topic()
                  + " cannot be read to its end: a transaction in it stays open, or its broker is down.",
              Duration.ZERO,
              null);
        }
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
          idle = 0;
          if (Arrays.equals(record.key(), key)) {
            last = record;
          }
        }
      }
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
    return last;
  }
}
