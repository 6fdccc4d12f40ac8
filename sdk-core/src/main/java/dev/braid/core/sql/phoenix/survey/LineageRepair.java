package dev.braid.core.sql.phoenix.survey;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.braid.core.BraidException;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.lineage.Partition;
import dev.braid.core.lineage.Topology;
import dev.braid.core.sql.cdc.StreamName;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Makes a whole graph of what SYSTEM.CDC_STREAM lists and what the index holds.
 *
 * <p>A partition can have events and no row: it split while the stream was being enabled, or its
 * row expired. Its keys are unknown, but partitions that share a key never live at once. So these
 * orphans form a chain in the order of their last events, and each listed partition whose ancestry
 * is in doubt follows the chain.
 */
final class LineageRepair {
  /** How long the master may take to list a region that already takes writes. */
  static final long GRACE = 30_000;

  private final StreamName stream;
  private final ChangeIndex index;
  private final Map<String, Long> firsts = new ConcurrentHashMap<>();
  private final Map<String, Long> orphanLasts = new HashMap<>();
  private final Map<String, Long> unexplainedSince = new HashMap<>();
  private final Set<String> onceListed = new HashSet<>();

  /**
   * A repaired graph.
   *
   * @param knownUpTo the time before the first event of a partition that cannot be placed yet
   */
  record Result(Topology topology, Set<String> orphans, long knownUpTo) {}

  LineageRepair(StreamName stream, ChangeIndex index) {
    this.stream = stream;
    this.index = index;
  }

  /** The time of the first index row of a partition that has any. May be called from any thread. */
  long first(Sql sql, String partition) throws SQLException {
    Long first = firsts.get(partition);
    if (first == null) {
      first = index.first(sql, partition);
      firsts.put(partition, first);
    }
    return first;
  }

  /** Takes the partitions with index rows, which must have been read before the listed ones. */
  Result repair(Sql sql, StreamStatus status, Set<String> stored, Map<String, Partition> listed)
      throws SQLException {
    Map<String, Instant> closedAt = new HashMap<>();
    listed
        .values()
        .forEach(
            child ->
                child.parents().forEach(parent -> closedAt.putIfAbsent(parent, child.start())));
    Set<String> vanished = Sets.difference(closedAt.keySet(), listed.keySet());
    for (Set<String> ids : List.of(firsts.keySet(), orphanLasts.keySet(), onceListed)) {
      ids.retainAll(stored);
    }
    onceListed.addAll(Sets.intersection(stored, listed.keySet()));

    List<Partition> orphans = new ArrayList<>();
    Set<String> unexplained = new HashSet<>();
    long knownUpTo = ChangeIndex.FOREVER;
    for (String id : Sets.difference(stored, listed.keySet())) {
      long first = first(sql, id);
      long last = orphanLasts.containsKey(id) ? orphanLasts.get(id) : index.last(sql, id);
      if (vanished.contains(id)
          || onceListed.contains(id)
          || isClosed(id, first, last, status, !vanished.isEmpty())) {
        orphanLasts.put(id, last);
        orphans.add(
            new Partition(
                id,
                List.of(),
                Instant.ofEpochMilli(first),
                Instant.ofEpochMilli(last + 1),
                "",
                ""));
      } else {
        unexplained.add(id);
        knownUpTo = Math.min(knownUpTo, first - 1);
      }
    }
    unexplainedSince.keySet().retainAll(unexplained);
    orphans.sort(
        Comparator.comparing((Partition orphan) -> requireNonNull(orphan.end()))
            .thenComparing(Partition::id));

    List<Partition> all = new ArrayList<>();
    String previous = null;
    for (Partition orphan : orphans) {
      all.add(with(orphan, previous, null));
      previous = orphan.id();
    }
    for (Partition partition : listed.values()) {
      boolean inDoubt =
          partition.parents().isEmpty() || !listed.keySet().containsAll(partition.parents());
      all.add(with(partition, inDoubt ? previous : null, closedAt.get(partition.id())));
    }
    return new Result(
        new Topology(all),
        orphans.stream().map(Partition::id).collect(Collectors.toSet()),
        knownUpTo);
  }

  /**
   * Tells a partition that closed before the lineage that we can see from one that is too new for
   * it.
   *
   * @throws BraidException if it is neither
   */
  private boolean isClosed(
      String id, long first, long last, StreamStatus status, boolean rowsHaveExpired) {
    if (last <= status.since() || (rowsHaveExpired && last < status.now() - GRACE)) {
      return true;
    }
    long noticed = unexplainedSince.computeIfAbsent(id, key -> status.now());
    if (status.now() - (rowsHaveExpired ? noticed + GRACE : first) > GRACE) {
      throw new BraidException(
          "Partition "
              + id
              + " of "
              + stream.cdc()
              + " has changes, but SYSTEM.CDC_STREAM does not list it, so their order is unknown."
              + " The cluster did not record a split or merge. Add org.apache.phoenix.coprocessor.PhoenixMasterObserver to"
              + " hbase.coprocessor.master.classes and restart the master. Then drop and create the CDC object, and read from a snapshot; move a group there with seek.");
    }
    return false;
  }

  /**
   * A partition that also follows an orphan. With children it is closing, though its end is not set
   * yet.
   */
  private static Partition with(
      Partition partition, @Nullable String orphan, @Nullable Instant childStart) {
    Set<String> parents = new TreeSet<>(partition.parents());
    if (orphan != null) {
      parents.add(orphan);
    }
    return new Partition(
        partition.id(),
        List.copyOf(parents),
        partition.start(),
        partition.isClosed() ? partition.end() : childStart,
        partition.startKey(),
        partition.endKey());
  }
}
