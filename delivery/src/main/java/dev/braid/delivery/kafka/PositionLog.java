package dev.braid.delivery.kafka;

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
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The topic in which all deliveries to a cluster keep their receipts. It is compacted, so unlike a
 * consumer's offsets they never expire.
 */
final class PositionLog {
  static final String TOPIC = "_braid_positions";

  private static final TopicPartition PARTITION = new TopicPartition(TOPIC, 0);
  private static final Duration POLL = Duration.ofMillis(20);

  /** Longer than any of Braid's transactions stays open by default. */
  private static final int MOST_IDLE_POLLS = 3_000;

  private PositionLog() {}

  /** Small segments keep what a takeover reads small, as only closed ones are compacted. */
  static Topic require(Cluster cluster) throws InterruptedException {
    Topic topic =
        cluster.require(
            new NewTopic(TOPIC, Optional.of(1), Optional.empty())
                .configs(
                    Map.of(
                        "cleanup.policy",
                        "compact",
                        "segment.bytes",
                        String.valueOf(8 << 20),
                        "max.message.bytes",
                        String.valueOf(4 << 20))));
    if (topic.expires()) {
      throw new BraidException(
          "The topic "
              + TOPIC
              + " would let positions expire. Set its cleanup.policy to compact alone, and resume the delivery.");
    }
    return topic;
  }

  /**
   * Reads a delivery's last receipt, once its former producer is fenced. A consumer's own idea of
   * the end stops short of any other delivery's open transaction, behind which that receipt may
   * lie, so this waits until it has passed the log's true end.
   */
  static @Nullable Receipt last(byte[] key, Brokers brokers, Cluster cluster, Shift shift)
      throws InterruptedException, Outage {
    long end = cluster.end(PARTITION);
    byte[] last = null;
    KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(brokers.consumer());
    try {
      consumer.assign(List.of(PARTITION));
      consumer.seekToBeginning(List.of(PARTITION));
      for (int idle = 0; consumer.position(PARTITION) < end; idle++) {
        if (shift.isOver()) {
          throw new CancellationException();
        }
        if (idle > MOST_IDLE_POLLS) {
          throw new Outage(
              TOPIC
                  + " cannot be read to its end: a transaction in it stays open, or its broker is down.",
              Duration.ZERO,
              null);
        }
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
          idle = 0;
          if (Arrays.equals(record.key(), key)) {
            last = record.value();
          }
        }
      }
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
    return last == null ? null : Receipt.of(last);
  }
}
