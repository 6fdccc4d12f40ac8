package dev.braid.core.sql.phoenix;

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
import org.jspecify.annotations.Nullable;

/**
 * Makes a whole graph of what SYSTEM.CDC_STREAM lists and what the index holds.
 *
 * <p>A partition can have events and no row: it split while the stream was being enabled, or its
 * row expired. Its keys are unknown, but partitions that share a key never live at once. So these
 * orphans form a chain in the order of their first events, and each listed partition whose ancestry
 * is in doubt follows the last orphan that began before it.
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
  record Result(Topology topology, long knownUpTo) {}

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
    orphans.sort(Comparator.comparing(Partition::start).thenComparing(Partition::id));

    List<Partition> all = new ArrayList<>();
    for (int i = 0; i < orphans.size(); i++) {
      all.add(with(orphans.get(i), orphans.subList(0, i), null));
    }
    for (String id : Sets.difference(vanished, stored)) {
      Instant end = requireNonNull(closedAt.get(id));
      all.add(new Partition(id, List.of(), end, end, "", ""));
    }
    for (Partition partition : listed.values()) {
      List<Partition> before = List.of();
      if (!orphans.isEmpty()
          && (partition.parents().isEmpty() || !listed.keySet().containsAll(partition.parents()))) {
        long first =
            stored.contains(partition.id()) ? first(sql, partition.id()) : ChangeIndex.FOREVER;
        before = orphans.stream().filter(orphan -> orphan.start().toEpochMilli() < first).toList();
      }
      all.add(with(partition, before, closedAt.get(partition.id())));
    }
    return new Result(new Topology(all), knownUpTo);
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
              + " hbase.coprocessor.master.classes and restart the master. Then drop and create the CDC object, and read from Start.snapshot().");
    }
    return false;
  }

  /**
   * A partition after the last of some orphans. With children it is closing, though its end is not
   * set yet.
   */
  private static Partition with(
      Partition partition, List<Partition> orphans, @Nullable Instant childStart) {
    Set<String> parents = new TreeSet<>(partition.parents());
    if (!orphans.isEmpty()) {
      parents.add(orphans.get(orphans.size() - 1).id());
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
