package dev.braid.core.sql.phoenix.survey;

import com.google.common.collect.Maps;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.lineage.Partition;
import dev.braid.core.lineage.Topology;
import dev.braid.core.sql.cdc.LineageTable;
import dev.braid.core.sql.cdc.StreamName;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Looks at a stream at a steady pace, however many partitions are polled. Thread-safe. */
public final class Surveyor {
  /** The least time that the cluster gets for each audit of a partition, on average. */
  private static final long AUDIT_SPACING = 100;

  /** Every query of a CDC object lists the table's regions, so with many even a count is dear. */
  private static final int SPACING_PER_COUNT = 10;

  /** Up to this many open partitions, a query for each is no dearer than a probe for all. */
  private static final int FEW = 4;

  /** A survey that took longer met an outage, and the next need not wait for that. */
  private static final long LONGEST_COUNTED = TimeUnit.SECONDS.toNanos(5);

  private final StreamName stream;
  private final Timing timing;
  private final ChangeIndex index;
  private final LineageRepair lineage;
  private final AtomicBoolean hurried = new AtomicBoolean();

  private @Nullable Survey latest;
  private long dueNanos;
  private int open;
  private long auditSpacing = AUDIT_SPACING;

  /** For open partitions, a time after which the probes, up to {@link #probedTo}, saw no row. */
  private Map<String, Long> quietSince = Map.of();

  private long probedTo;

  public Surveyor(StreamName stream, Timing timing, ChangeIndex index) {
    this.stream = stream;
    this.timing = timing;
    this.index = index;
    this.lineage = new LineageRepair(stream, index);
  }

  /** The last survey, unless it is time for another. The local clock sets only the pace. */
  public synchronized Survey recent(Sql sql) throws SQLException {
    if (hurried.getAndSet(false)) {
      dueNanos = System.nanoTime();
    }
    return latest != null && System.nanoTime() - dueNanos < 0 ? latest : fresh(sql);
  }

  /** Makes the next survey due now, without waiting for one that is under way. */
  public void hurry() {
    hurried.set(true);
  }

  public synchronized Survey fresh(Sql sql) throws SQLException {
    long started = System.nanoTime();
    StreamStatus status = StreamStatus.read(sql, stream);
    if (!status.enabled()) {
      throw new SQLTransientException(
          "The stream "
              + stream.cdc()
              + " is still ENABLING. Phoenix lists its partitions in a task that runs every"
              + " phoenix.task.handling.interval.ms, a minute by default. If this lasts, look at SYSTEM.TASK.");
    }
    Set<String> stored = index.partitions(sql);
    Map<String, Partition> listed = LineageTable.read(sql, stream);
    if (listed.isEmpty()) {
      throw stream.replaced();
    }
    LineageRepair.Result repaired = lineage.repair(sql, status, stored, listed);
    Survey last = latest;
    Topology topology =
        last != null && last.topology().equals(repaired.topology())
            ? last.topology()
            : repaired.topology();
    Map<String, Long> closedSince = new HashMap<>();
    topology.partitions().stream()
        .filter(Partition::isClosed)
        .map(Partition::id)
        .forEach(
            id ->
                closedSince.put(
                    id,
                    last == null
                        ? status.now()
                        : last.closedSince().getOrDefault(id, status.now())));
    // The millisecond that the clock shows is not over yet.
    long frontier = Math.min(status.now() - Math.max(timing.settle(), 1), repaired.knownUpTo());

    open = topology.partitions().size() - closedSince.size();
    long pace = timing.pace(open);
    // On a slow cluster, surveys must leave most of the time to the reads that wait for them.
    long took = Math.min(System.nanoTime() - started, LONGEST_COUNTED);
    dueNanos = System.nanoTime() + Math.max(TimeUnit.MILLISECONDS.toNanos(pace) - took, 3 * took);
    index
        .takeQuickestCount()
        .ifPresent(millis -> auditSpacing = Math.max(AUDIT_SPACING, SPACING_PER_COUNT * millis));
    // However dear it is, each partition has its turn well before a straggler can expire.
    long spacing =
        Math.max(AUDIT_SPACING, Math.min(auditSpacing, timing.horizon() / 2 / Math.max(open, 1)));
    latest =
        new Survey(
            status.now(),
            frontier,
            topology,
            stored,
            repaired.orphans(),
            closedSince,
            spacing,
            new AtomicInteger(
                (int)
                    Math.max(
                        FEW,
                        Math.max(pace, last == null ? 0 : status.now() - last.now()) / spacing)));
    return latest;
  }

  /** Whether an open partition is known to have nothing between a time and the frontier. */
  public synchronized boolean isIdle(Sql sql, Survey survey, String partition, long from)
      throws SQLException {
    if (!survey.stored().contains(partition)) {
      return true;
    }
    if (open <= FEW
        || survey.closedSince().containsKey(partition)
        || from < quietSince.getOrDefault(partition, from)) {
      return false;
    }
    if (probedTo < survey.frontier()) {
      probe(sql, survey, probedTo == 0 ? from : probedTo);
    }
    return from >= quietSince.getOrDefault(partition, ChangeIndex.FOREVER);
  }

  /** Goes on from the last probe, so that a partition stays known as idle between rare reads. */
  private void probe(Sql sql, Survey survey, long after) throws SQLException {
    List<String> probed =
        survey.topology().open().stream()
            .map(Partition::id)
            .filter(survey.stored()::contains)
            .toList();
    Set<String> active = index.active(sql, probed, after, survey.frontier());
    Map<String, Long> before = quietSince;
    quietSince =
        Maps.toMap(
            probed, id -> active.contains(id) ? survey.frontier() : before.getOrDefault(id, after));
    probedTo = survey.frontier();
  }

  /**
   * The time of the first index row among a partition's descendants, or {@link
   * ChangeIndex#FOREVER}.
   */
  public long firstBelow(Sql sql, Survey survey, String partition) throws SQLException {
    long first = ChangeIndex.FOREVER;
    Set<String> seen = new HashSet<>();
    Deque<Partition> below = new ArrayDeque<>(survey.topology().children(partition));
    for (Partition next; (next = below.poll()) != null; ) {
      boolean stored = survey.stored().contains(next.id());
      if (stored) {
        first = Math.min(first, lineage.first(sql, next.id()));
      }
      if ((!stored || survey.orphans().contains(next.id())) && seen.add(next.id())) {
        below.addAll(survey.topology().children(next.id()));
      }
    }
    return first;
  }
}
