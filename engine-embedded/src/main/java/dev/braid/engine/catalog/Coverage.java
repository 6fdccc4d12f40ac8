package dev.braid.engine.catalog;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import dev.braid.core.lineage.Partition;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.time.Hlc;
import dev.braid.engine.table.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A capture and its tables at one moment, the dropped ones included. Immutable. */
public final class Coverage {
  private final Capture capture;
  private final ImmutableSortedMap<Integer, Table> tables;
  private final List<Table> dropped;
  private long lineage;
  private Hlc lastSchemaChange = Hlc.MIN;

  Coverage(Capture capture, Collection<Table> covered) {
    this.capture = capture;
    this.tables = ImmutableSortedMap.copyOf(Maps.uniqueIndex(covered, Table::id));
    dropped = covered.stream().filter(Table::isDropped).toList();
    lineage = capture.tables() == null ? capture.created().value() : 0;
    for (Table table : covered) {
      lineage =
          Math.max(
              lineage, table.isDropped() ? table.dropped().value() : table.regions().changed());
      lastSchemaChange =
          Comparators.max(
              lastSchemaChange, table.isDropped() ? table.dropped() : table.schema().since());
    }
  }

  public Capture capture() {
    return capture;
  }

  /** Oldest first. */
  public Collection<Table> tables() {
    return tables.values();
  }

  /** The table of a capture that has just one. */
  public Table only() {
    return tables.values().asList().get(0);
  }

  /** The table that has had a schema, as against its namesakes. */
  public Table tableOf(TableSchema schema) {
    return tables().stream()
        .filter(table -> table.name().equals(schema.table()))
        .filter(table -> table.history().at(schema.since()).since().equals(schema.since()))
        .findFirst()
        .orElseThrow();
  }

  public @Nullable Table find(int id) {
    return tables.get(id);
  }

  /**
   * The lookback of its table, if it is on one table alone. Events leave a capture in commit order,
   * so among several tables one's lookback would take the events of the others with it.
   */
  public Optional<Duration> lookback() {
    return capture.tables() != null && tables.size() == 1
        ? only().properties().lookback()
        : Optional.empty();
  }

  public List<Table> dropped() {
    return dropped;
  }

  /** The timestamp of the last change of its {@link #partitions}. */
  public long lineage() {
    return lineage;
  }

  /** The schema changes after one timestamp and up to another, in commit order. */
  public List<TableSchema> schemaChanges(Hlc after, Hlc upTo) {
    Hlc from = Comparators.max(after, capture.begins());
    if (lastSchemaChange.compareTo(from) <= 0) {
      return List.of();
    }
    return schemas(Range.openClosed(from, Comparators.max(from, upTo)));
  }

  /** Every version of its tables, and a mark for each that was dropped, in commit order. */
  public List<TableSchema> schemas() {
    return schemas(Range.all());
  }

  private List<TableSchema> schemas(Range<Hlc> span) {
    return Stream.concat(
            tables().stream().flatMap(table -> table.history().versions().stream()),
            dropped.stream().map(table -> table.schema().droppedAt(table.dropped())))
        .filter(schema -> span.contains(schema.since()))
        .sorted(Comparator.comparing(TableSchema::since))
        .toList();
  }

  /**
   * Those of its tables, and a chain of partitions with no events that stand for the set of tables.
   * A table that joins splits off from the chain, and one that is dropped merges into it. So to a
   * reader both are lineage like any other, and a table's events come before those of a namesake.
   */
  public List<Partition> partitions() {
    SortedMap<Hlc, Table> changes = new TreeMap<>();
    for (Table table : tables()) {
      if (table.created().compareTo(capture.created()) > 0) {
        changes.put(table.created(), table);
      }
      if (table.isDropped()) {
        changes.put(table.dropped(), table);
      }
    }
    List<Partition> partitions = new ArrayList<>();
    Map<Table, List<String>> origins = new HashMap<>();
    Partition link = capture.tables() == null ? link(capture.created(), List.of()) : null;
    for (Map.Entry<Hlc, Table> change : changes.entrySet()) {
      Table table = change.getValue();
      List<String> parents = new ArrayList<>();
      if (link != null) {
        partitions.add(linked(link, link.parents(), change.getKey()));
        parents.add(link.id());
      }
      if (change.getKey().equals(table.dropped())) {
        table.regions().open().forEach(region -> parents.add(region.id()));
      } else {
        origins.put(table, parents);
      }
      link = link(change.getKey(), parents);
    }
    if (link != null) {
      partitions.add(link);
    }
    for (Table table : tables()) {
      for (Partition own :
          table
              .regions()
              .seenBetween(Comparators.max(capture.begins(), table.created()), Hlc.MAX)) {
        partitions.add(linked(own, origins.getOrDefault(table, List.of()), table.dropped()));
      }
    }
    return partitions;
  }

  private static Partition link(Hlc start, List<String> parents) {
    return new Partition(
        "tables-" + HexFormat.of().toHexDigits(start.value()),
        parents,
        start.toInstant(),
        null,
        "",
        "");
  }

  /** A partition with these parents if it has none, and with this end if it has none. */
  private static Partition linked(Partition partition, List<String> parents, Hlc end) {
    return new Partition(
        partition.id(),
        partition.parents().isEmpty() ? parents : partition.parents(),
        partition.start(),
        partition.isClosed() || end.equals(Hlc.MAX) ? partition.end() : end.toInstant(),
        partition.startKey(),
        partition.endKey());
  }
}
