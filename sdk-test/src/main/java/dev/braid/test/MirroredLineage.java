package dev.braid.test;

import static java.util.Objects.requireNonNull;

import dev.braid.core.jdbc.Sql;
import dev.braid.core.lineage.Partition;
import dev.braid.core.lineage.Topology;
import dev.braid.core.sql.cdc.StreamName;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A stream's rows of SYSTEM.CDC_STREAM and SYSTEM.CDC_STREAM_STATUS, as Phoenix's master keeps
 * them.
 */
final class MirroredLineage {
  /** A split's time is chosen about this long before the parent closes. */
  private static final long EARLY = 200;

  private static final long CLOSED_ROW_LIFE = Duration.ofHours(30).toMillis();

  /**
   * The place of the first of a row's two keys, which are held in hex so that rows can be compared.
   */
  private static final int START_KEY = 6;

  private record Region(long start, @Nullable Withheld withheld) {
    boolean hides(Withheld.Kind what) {
      return withheld != null && withheld.hides(what);
    }
  }

  private final StreamName stream;
  private final ClusterState cluster;
  private final @Nullable Withheld enabling;
  private final Map<String, Region> regions = new HashMap<>();

  /** The partitions that closed before the stream was enabled. Null until it is. */
  private @Nullable Set<String> unlisted;

  private Set<List<@Nullable Object>> rows = Set.of();
  private String status = "";

  MirroredLineage(StreamName stream, ClusterState cluster) {
    this.stream = stream;
    this.cluster = cluster;
    Withheld withheld = cluster.withheld;
    this.enabling = withheld != null && withheld.kind == Withheld.Kind.ENABLING ? withheld : null;
  }

  void publish(Sql mirror, Topology topology) throws SQLException {
    for (Partition partition : topology.partitions()) {
      if (!regions.containsKey(partition.id())) {
        regions.put(partition.id(), new Region(start(partition), cluster.withheld));
      }
    }
    if (enabling != null && enabling.hides(Withheld.Kind.ENABLING)) {
      setStatus(mirror, "ENABLING", stream.created().epochMilli());
      return;
    }
    Set<String> never = unlisted;
    if (never == null) {
      never =
          enabling == null
              ? Set.of()
              : topology.partitions().stream()
                  .filter(Partition::isClosed)
                  .map(Partition::id)
                  .collect(Collectors.toSet());
      unlisted = never;
      setStatus(
          mirror, "ENABLED", enabling == null ? stream.created().epochMilli() - 1 : cluster.now());
    }
    Set<List<@Nullable Object>> wanted = new HashSet<>();
    for (Partition partition : topology.partitions()) {
      if (!never.contains(partition.id()) && !region(partition.id()).hides(Withheld.Kind.LINEAGE)) {
        addRows(
            partition,
            topology.children(partition.id()),
            never.containsAll(partition.parents()),
            wanted);
      }
    }
    if (!wanted.equals(rows)) {
      mirror.update(
          "DELETE FROM " + SystemTables.STREAM + " WHERE TABLE_NAME = ? AND STREAM_NAME = ?",
          stream.table().toString(),
          stream.identity());
      for (List<@Nullable Object> row : wanted) {
        Object[] values = row.toArray();
        for (int key : new int[] {START_KEY, START_KEY + 1}) {
          values[key] = HexFormat.of().parseHex((String) values[key]);
        }
        mirror.update(
            "UPSERT INTO " + SystemTables.STREAM + " VALUES " + Sql.placeholders(values.length),
            values);
      }
      rows = wanted;
    }
  }

  /** A merged region is dated just after its newest parent, and so long before the merge. */
  private long start(Partition partition) {
    long time = partition.start().toEpochMilli() + cluster.offset;
    long afterParents =
        partition.parents().stream()
            .mapToLong(id -> region(id).start() + 1)
            .max()
            .orElse(time - EARLY);
    return partition.parents().size() == 1 ? Math.max(afterParents, time - EARLY) : afterParents;
  }

  private void addRows(
      Partition partition,
      List<Partition> children,
      boolean root,
      Set<List<@Nullable Object>> into) {
    Long end =
        children.stream()
            .map(child -> region(child.id()))
            .filter(
                child ->
                    !child.hides(Withheld.Kind.LINEAGE) && !child.hides(Withheld.Kind.END_TIMES))
            .map(Region::start)
            .findFirst()
            .orElse(null);
    if (end != null && end < System.currentTimeMillis() + cluster.offset - CLOSED_ROW_LIFE) {
      return;
    }
    List<@Nullable String> parents =
        root ? Collections.singletonList(null) : new ArrayList<>(partition.parents());
    for (String parent : parents) {
      into.add(
          Arrays.asList(
              stream.table().toString(),
              stream.identity(),
              partition.id(),
              parent,
              region(partition.id()).start(),
              end,
              partition.startKey(),
              partition.endKey(),
              parent == null ? null : region(parent).start()));
    }
  }

  private Region region(String id) {
    return requireNonNull(regions.get(id));
  }

  void disable(Sql mirror) throws SQLException {
    setStatus(mirror, "DISABLED", cluster.now());
  }

  private void setStatus(Sql mirror, String next, long since) throws SQLException {
    if (!next.equals(status)) {
      mirror.update(
          "UPSERT INTO " + SystemTables.STATUS + " VALUES (?, ?, ?, NULL, ?)",
          stream.table().toString(),
          stream.identity(),
          next,
          Instant.ofEpochMilli(since));
      status = next;
    }
  }
}
