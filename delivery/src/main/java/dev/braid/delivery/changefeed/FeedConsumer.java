package dev.braid.delivery.changefeed;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.Transaction;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Topology;
import dev.braid.core.time.Hlc;
import dev.braid.core.transaction.Assembler;
import dev.braid.core.transaction.Commit;
import dev.braid.core.transaction.WholeTransaction;
import dev.braid.core.wire.Packet;
import dev.braid.delivery.kafka.publish.Brokers;
import dev.braid.delivery.kafka.publish.Failures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * Reads every partition of a changefeed into an {@link Assembler}, and releases what is at or below
 * the least resolved timestamp among them. For one thread.
 *
 * <p>A partition counts once it is <em>anchored</em>: read from offset 0, or from a resolved
 * message that is not above what has been released. Only then is none of its rows missing.
 */
final class FeedConsumer implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(ChangefeedReader.class.getName());
  private static final Duration POLL = Duration.ofMillis(100);

  /** Past this, partitions that are ahead wait for the others. */
  private static final long WAITING_BYTES = 8 << 20;

  /** A changefeed makes its topics a moment after its CREATE has returned. */
  private static final int MOST_LOOKS_FOR_TOPIC = 100;

  private static final class Lane {
    long oldest;
    long from;
    long stepBack = 64;
    boolean anchored;
    Hlc resolved = Hlc.MIN;
  }

  private final Brokers brokers;
  private final String seed;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Assembler assembler = Assembler.ofRedeliveries();
  private final RowDecoder decoder = new RowDecoder();
  private final Map<Long, Packet> schemas = new HashMap<>();
  private final Map<TopicPartition, Lane> lanes = new HashMap<>();
  private final Set<TopicPartition> discovered = new HashSet<>();
  private @Nullable Position source;
  private @Nullable Long feed;
  private Hlc released = Hlc.MIN;

  /**
   * Whether everything after {@link #released} is owed. Until then, it moves past what Kafka has
   * deleted.
   */
  private boolean bound;

  private long waitingBytes;
  private int looks;
  private boolean outage;

  FeedConsumer(Brokers brokers, String seed, @Nullable Position after) {
    this.brokers = brokers;
    this.seed = seed;
    if (after != null) {
      source = after;
      feed = Tag.feedOf(after);
      released = after.parts().get(0).progress().resolved(Topology.WHOLE);
      bound = true;
    }
    consumer = new KafkaConsumer<>(brokers.consumer());
  }

  /** Reads for a moment, and returns the transactions that have become whole. */
  List<Transaction> poll() {
    try {
      if (lanes.isEmpty() && !findSeed()) {
        return List.of();
      }
      openDiscovered();
      ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
      records.partitions().forEach(partition -> accept(partition, records.records(partition)));
      outage = false;
      return release();
    } catch (RetriableException e) {
      if (!outage) {
        LOG.log(
            System.Logger.Level.WARNING,
            brokers + " failed, and is being retried: " + Failures.describe(e));
      }
      outage = true;
      return List.of();
    } catch (OffsetOutOfRangeException e) {
      throw deleted(e.partitions().iterator().next());
    }
  }

  private boolean findSeed() {
    int partitions = consumer.partitionsFor(seed).size();
    if (partitions > 0) {
      discover(seed, partitions);
      return true;
    }
    if (++looks > MOST_LOOKS_FOR_TOPIC) {
      throw new BraidException(
          brokers
              + " has no topic "
              + seed
              + ". A changefeed's topic is its topic_prefix and then the table's name as stored, such as ORDERS.");
    }
    Uninterruptibles.sleepUninterruptibly(POLL);
    return false;
  }

  private void discover(String topic, int partitions) {
    for (int number = 0; number < partitions; number++) {
      TopicPartition partition = new TopicPartition(topic, number);
      if (!lanes.containsKey(partition)) {
        discovered.add(partition);
      }
    }
  }

  /**
   * A record's time is only a hint of where to begin: it is by another clock, and may be long after
   * the commit.
   */
  private void openDiscovered() {
    if (discovered.isEmpty()) {
      return;
    }
    Map<TopicPartition, Long> oldest = consumer.beginningOffsets(discovered);
    Map<TopicPartition, OffsetAndTimestamp> hints =
        bound
            ? consumer.offsetsForTimes(Maps.toMap(discovered, partition -> released.epochMilli()))
            : Map.of();
    consumer.assign(List.copyOf(Sets.union(lanes.keySet(), discovered)));
    for (TopicPartition partition : discovered) {
      Lane lane = new Lane();
      lane.oldest = requireNonNull(oldest.get(partition));
      lanes.put(partition, lane);
      OffsetAndTimestamp hint = hints.get(partition);
      rewind(partition, lane, hint == null ? 0 : hint.offset());
    }
    discovered.clear();
  }

  private void rewind(TopicPartition partition, Lane lane, long before) {
    lane.from = Math.max(lane.oldest, before - lane.stepBack);
    lane.stepBack *= 4;
    lane.anchored = lane.from == 0;
    consumer.seek(partition, lane.from);
  }

  private void accept(TopicPartition partition, List<ConsumerRecord<byte[], byte[]>> records) {
    Lane lane = requireNonNull(lanes.get(partition));
    for (ConsumerRecord<byte[], byte[]> record : records) {
      try {
        Tag tag = tagOf(record);
        if (tag instanceof Tag.Mark mark) {
          if (!accept(partition, lane, mark)) {
            return;
          }
        } else if (tag.timestamp().compareTo(released) > 0) {
          PackedEvent event = decoder.decode((Tag.Change) tag, record.key(), record.value());
          assembler.add(List.of(event));
          waitingBytes += event.weight();
        }
      } catch (JacksonException | IllegalArgumentException | IndexOutOfBoundsException e) {
        // The cause may quote a row.
        throw new BraidException(
            describe(record)
                + " is not as its changefeed wrote it. Let nothing else write to the feed's topics.");
      }
    }
  }

  /** Returns false if the partition has been rewound. */
  private boolean accept(TopicPartition partition, Lane lane, Tag.Mark mark) {
    if (mark.compacted()) {
      throw new BraidException(
          "The topic "
              + partition.topic()
              + " is compacted, so it cannot give whole transactions. Read a changefeed whose topics have the cleanup.policy delete.");
    }
    source = mark.source();
    if (!lane.anchored && mark.timestamp().compareTo(released) > 0) {
      if (lane.from > lane.oldest) {
        rewind(partition, lane, lane.from);
        return false;
      }
      if (bound) {
        throw deleted(partition);
      }
      advance(mark.timestamp());
    }
    lane.anchored = true;
    lane.resolved = Comparators.max(lane.resolved, mark.timestamp());
    discover(partition.topic(), mark.partitions());
    discover(mark.next(), 1);
    return true;
  }

  private Tag tagOf(ConsumerRecord<byte[], byte[]> record) {
    Header header = record.headers().lastHeader(Tag.HEADER);
    if (header == null) {
      throw new BraidException(
          describe(record)
              + " is not of a Braid changefeed that has both updated and resolved. Create one with them, and with a topic_prefix of its own.");
    }
    Tag tag = Tag.read(header.value(), schemas);
    feed = Objects.requireNonNullElse(feed, tag.feed());
    if (feed != tag.feed()) {
      throw new BraidException(
          describe(record)
              + " is of another changefeed than the one that is being read. Give each a topic_prefix of its own, also one that is created again.");
    }
    return tag;
  }

  private List<Transaction> release() {
    Position streams = source;
    Hlc frontier =
        lanes.values().stream()
            .map(lane -> lane.resolved)
            .min(Comparator.naturalOrder())
            .orElseThrow();
    List<Transaction> whole = new ArrayList<>();
    if (streams != null && discovered.isEmpty() && !frontier.equals(Hlc.MIN)) {
      bound = true;
      advance(frontier).forEach(commit -> whole.add(new WholeTransaction(commit, streams)));
    }
    Set<TopicPartition> ahead =
        waitingBytes < WAITING_BYTES
            ? Set.of()
            : Maps.filterValues(lanes, lane -> lane.resolved.compareTo(frontier) > 0).keySet();
    consumer.resume(Sets.difference(consumer.paused(), ahead));
    consumer.pause(ahead);
    return whole;
  }

  @CanIgnoreReturnValue
  private List<Commit> advance(Hlc resolved) {
    released = Comparators.max(released, resolved);
    List<Commit> commits = assembler.release(released);
    commits.forEach(commit -> waitingBytes -= commit.totalWeight());
    return commits;
  }

  private BraidException deleted(TopicPartition partition) {
    return new BraidException(
        "Kafka has deleted messages of "
            + partition
            + " that may hold changes after "
            + released.toInstant()
            + ". Rebuild from a new changefeed's initial scan, or go on without them by reading with no position.");
  }

  private static String describe(ConsumerRecord<?, ?> record) {
    return "The record at offset "
        + record.offset()
        + " of "
        + record.topic()
        + "-"
        + record.partition();
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
