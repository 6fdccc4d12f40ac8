package dev.braid.core.reader;

import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.lineage.Progress;
import dev.braid.core.lineage.Topology;
import dev.braid.core.machine.Command;
import dev.braid.core.machine.Outbox;
import dev.braid.core.source.Feed;
import dev.braid.core.source.Page;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A reader's copy of the topology. A checkpoint may name a partition that this copy is too old to
 * list, so a partition has vanished only if a copy asked for afterwards lacks it too.
 */
final class LineageWatch {
  private static final long REFRESH = Duration.ofSeconds(1).toNanos();
  private static final long LEAST_PAUSE = Duration.ofMillis(100).toNanos();

  private final Feed feed;
  private final LongSupplier clock;
  private final Runnable onChange;
  private final boolean whole;
  private @Nullable Topology topology;
  private Set<String> missed = new HashSet<>();
  private Set<String> vanished = Set.of();
  private long version;
  private long versionsTaken;
  private boolean inFlight;
  private long dueAt;
  private long askedAt = -LEAST_PAUSE;

  LineageWatch(Feed feed, boolean whole, LongSupplier clock, Runnable onChange) {
    this.feed = feed;
    this.whole = whole;
    this.clock = clock;
    this.onChange = onChange;
    if (whole) {
      topology = Topology.WHOLE;
      dueAt = Outbox.NEVER;
    }
  }

  /** A topology that is no older than a progress, or null until one has been read. */
  @Nullable Topology topologyFor(Progress progress) {
    boolean known = true;
    for (Map.Entry<String, Cursor> entry : progress.cursors().entrySet()) {
      Partition partition = partition(entry.getKey());
      if (partition == null || topology == null) {
        known = false;
      } else if (!topology.hasAllParents(partition)) {
        // Whoever started it saw all its parents, so this copy is from the middle of a merge.
        known = false;
        refresh();
      } else if (entry.getValue().isDrained() && !topology.hasAllChildren(partition.id())) {
        refresh();
      }
    }
    return known ? topology : null;
  }

  /** The partition, or null until a topology has been read that says what became of it. */
  @Nullable Partition partition(String id) {
    if (id.equals(Partition.SNAPSHOT)) {
      return Partition.unbounded(id);
    }
    Partition listed = topology == null ? null : topology.find(id);
    if (listed != null) {
      return listed;
    }
    missed.add(id);
    if (!vanished.contains(id)) {
      refresh();
      return null;
    }
    return new Partition(id, List.of(), Instant.EPOCH, Instant.EPOCH, "", "");
  }

  /** The {@link Page#lineage} value up to which splits and merges are known. */
  long version() {
    return whole ? Long.MAX_VALUE : version;
  }

  /** Takes a topology that was read after a page with this lineage value. */
  void offer(long pageVersion, Topology read) {
    if (pageVersion > version) {
      version = pageVersion;
      versionsTaken++;
      accept(read, vanished);
    }
  }

  void poll(Outbox outbox) {
    long now = clock.getAsLong();
    if (inFlight || !outbox.isDue(dueAt, now)) {
      return;
    }
    inFlight = true;
    askedAt = now;
    dueAt = feed.isCommitOrdered() ? Outbox.NEVER : now + REFRESH;
    Set<String> wanted = missed;
    missed = new HashSet<>();
    long takenBefore = versionsTaken;
    outbox.send(
        new Command<>(
            Command.Target.SOURCE,
            feed::topology,
            read -> {
              inFlight = false;
              if (versionsTaken == takenBefore) {
                accept(
                    read,
                    wanted.stream()
                        .filter(id -> read.find(id) == null)
                        .collect(Collectors.toSet()));
              } else {
                // A page has brought one meanwhile, which may be the newer.
                onChange.run();
              }
            }));
  }

  private void refresh() {
    dueAt = Math.min(dueAt, askedAt + LEAST_PAUSE);
  }

  private void accept(Topology read, Set<String> gone) {
    boolean changed = !read.equals(topology) || !gone.equals(vanished);
    topology = read;
    vanished = gone;
    if (changed) {
      onChange.run();
    }
  }
}
