package dev.braid.delivery.kafka.publish;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Futures;
import dev.braid.core.BraidException;
import dev.braid.core.ChangeEvent;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * The transactional producer of one shift. The first record after a commit begins a transaction.
 */
public final class Outlet implements AutoCloseable {
  /** At least what a batch of one record adds to its key, value and headers. */
  private static final int FRAMING_BYTES = 128;

  private static final long DESCRIPTION_LIFE = Duration.ofSeconds(30).toNanos();

  private final Cluster cluster;
  private final KafkaProducer<byte[], byte[]> producer;
  private final boolean compact;
  private final long ownLimit;
  private final Map<String, Topic> topics = new HashMap<>();

  /** The open transaction's last record in each partition. */
  private final Map<TopicPartition, Future<RecordMetadata>> open = new HashMap<>();

  /** The offset after the last committed record in each. */
  private final Map<TopicPartition, Long> committed = new HashMap<>();

  private long describedAt;

  private long bytes;

  Outlet(Cluster cluster, Map<String, Object> config, boolean compact, long now) {
    this.cluster = cluster;
    this.compact = compact;
    describedAt = now;
    ownLimit = Math.min(number(config, "max.request.size"), number(config, "buffer.memory"));
    producer = new KafkaProducer<>(config);
  }

  private static long number(Map<String, Object> config, String name) {
    return Long.parseLong(String.valueOf(config.get(name)).strip());
  }

  /**
   * Returns when every earlier producer's transaction has committed or aborted, and none can begin
   * another.
   */
  void fence() {
    producer.initTransactions();
  }

  /** A topic, which is created with the cluster's defaults if it is missing. */
  public Topic topic(String name) throws InterruptedException {
    Topic topic = topics.get(name);
    if (topic == null) {
      topic =
          cluster.require(
              new NewTopic(name, Optional.empty(), Optional.empty())
                  .configs(compact ? Map.of("cleanup.policy", "compact") : Map.of()));
      topics.put(name, topic);
    }
    return topic;
  }

  /**
   * Sends a change's record to the partition of its key.
   *
   * @throws BraidException if it is larger than the topic takes
   */
  public void send(
      ChangeEvent event,
      Topic topic,
      byte[] key,
      byte @Nullable [] value,
      @Nullable Header header) {
    long size = size(key, value, header);
    if (size > Math.min(topic.maxBytes(), ownLimit)) {
      throw new BraidException(
          "The "
              + event
              + " makes a record of "
              + size
              + " bytes, and "
              + (size > ownLimit
                  ? "the producer takes " + ownLimit + ". Raise max.request.size and buffer.memory"
                  : "the topic "
                      + topic.name()
                      + " takes "
                      + topic.maxBytes()
                      + ". Raise its max.message.bytes")
              + ", and resume the delivery.");
    }
    send(topic, topic.partitionOf(key), key, value, header);
  }

  /** Sends a small record to one partition. */
  public void send(
      Topic topic,
      int partition,
      byte @Nullable [] key,
      byte @Nullable [] value,
      @Nullable Header header) {
    if (bytes == 0) {
      producer.beginTransaction();
    }
    bytes += size(key, value, header);
    // A record that fails makes the commit fail.
    open.put(
        new TopicPartition(topic.name(), partition),
        producer.send(
            new ProducerRecord<>(
                topic.name(), partition, key, value, header == null ? null : List.of(header))));
  }

  private static long size(
      byte @Nullable [] key, byte @Nullable [] value, @Nullable Header header) {
    return (long) FRAMING_BYTES
        + (key == null ? 0 : key.length)
        + (value == null ? 0 : value.length)
        + (header == null ? 0 : header.value().length);
  }

  /** Those that {@link #topic} has given, at least since the last commit. */
  Set<String> recentTopics() {
    return topics.keySet();
  }

  /** The size of the open transaction; 0 if there is none. */
  long bytes() {
    return bytes;
  }

  /** Commits. If this fails, only a successor's fence and the receipt can tell whether it did. */
  void commit(long now) {
    producer.commitTransaction();
    open.forEach(
        (partition, last) ->
            committed.put(partition, requireNonNull(Futures.getUnchecked(last)).offset() + 1));
    open.clear();
    bytes = 0;
    if (now - describedAt > DESCRIPTION_LIFE) {
      topics.clear();
      describedAt = now;
    }
  }

  /** That of the open transaction, once it has written to one more partition. */
  Reach reach(TopicPartition last) {
    return new Reach(
        Maps.toMap(
            Sets.union(open.keySet(), Set.of(last)),
            partition -> committed.getOrDefault(partition, 0L)));
  }

  /** Has Kafka write an abort marker to some partitions, which it does only after a record. */
  void abortIn(Set<TopicPartition> partitions) {
    producer.beginTransaction();
    for (TopicPartition partition : partitions) {
      var unused =
          producer.send(
              new ProducerRecord<>(partition.topic(), partition.partition(), new byte[0], null));
    }
    producer.flush();
    producer.abortTransaction();
  }

  /** What is still open is aborted by the next fence, or by the broker's time limit. */
  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
