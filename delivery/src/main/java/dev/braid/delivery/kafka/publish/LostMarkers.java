package dev.braid.delivery.kafka.publish;

import com.google.common.base.Joiner;
import dev.braid.core.BraidException;
import dev.braid.delivery.Outage;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Kafka 4.4 writes no commit or abort marker to a partition that has no leader when a transaction
 * ends. The records hang there, and share the fate of the producer's next transaction in that
 * partition, so a takeover that just went on could lose or repeat them.
 */
final class LostMarkers {
  private LostMarkers() {}

  /**
   * Returns if nothing of a producer that has just been fenced hangs.
   *
   * @param found the last receipt that is committed
   * @throws Outage if a transaction hung in all of its partitions. No reader has had any of it,
   *     however it was to end, so it is aborted, and the next try sends its changes again.
   * @throws BraidException if only a part hangs
   */
  static void requireNone(
      String id, Cluster cluster, PositionLog log, Outlet outlet, @Nullable Receipt found)
      throws InterruptedException, Outage {
    PositionLog.Unsettled open = log.unsettled();
    Set<String> topics = new TreeSet<>(Set.of(log.name()));
    Stream.of(found, open == null ? null : open.receipt())
        .filter(Objects::nonNull)
        .forEach(receipt -> topics.addAll(receipt.topics()));
    Map<TopicPartition, Long> hanging = cluster.hanging(id, topics);
    if (hanging.isEmpty()) {
      return;
    }
    String lost =
        "Kafka has lost the end of one of this delivery's transactions, which hangs in "
            + Joiner.on(", ").withKeyValueSeparator(" from offset ").join(hanging);
    // Only within a shift does a transaction begin where the receipt before it ends.
    if (open != null
        && found != null
        && open.receipt().writer() == found.writer()
        && open.reach().isJust(hanging)) {
      outlet.abortIn(hanging.keySet());
      throw new Outage(
          lost + ". It has been aborted, and its changes are sent again.", Duration.ZERO, null);
    }
    throw new BraidException(
        lost
            + ". Nothing shows whether those records were to count. Move the delivery's group to before their changes"
            + (found == null
                ? ""
                : ", and no later than " + found.position().timestamp().toInstant())
            + ", with SEEK, seek() or braid groups, and resume: changes after that point may come twice.");
  }
}
