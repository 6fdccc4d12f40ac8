package dev.braid.core.schema;

import static com.google.common.base.Preconditions.checkArgument;

import dev.braid.core.time.Hlc;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One version of a table's shape. Immutable; sources keep one instance for each version. */
public final class TableSchema {
  private static final int MAX_REMEMBERED_NAMES = 4096;

  private final TableName table;
  private final int version;
  private final Hlc since;
  private final List<Column> columns;
  private final List<Column> keyColumns;
  private final List<Column> otherColumns;
  private final Map<String, Integer> indexes = new ConcurrentHashMap<>();

  public TableSchema(TableName table, int version, Hlc since, List<Column> columns) {
    this(table, version, since, columns, List.of());
  }

  /** See {@link #otherColumns}. */
  public TableSchema(
      TableName table, int version, Hlc since, List<Column> columns, List<Column> otherColumns) {
    this.table = table;
    this.version = version;
    this.since = since;
    this.columns = List.copyOf(columns);
    this.keyColumns =
        columns.stream()
            .filter(Column::isKey)
            .sorted(Comparator.comparingInt(Column::keyPosition))
            .toList();
    this.otherColumns = otherColumns;
  }

  /** The version that ends a table's history. It has no columns. */
  public TableSchema droppedAt(Hlc timestamp) {
    return new TableSchema(table, version + 1, timestamp, List.of());
  }

  /** Whether this version marks that the table was dropped. */
  public boolean isDropped() {
    return columns.isEmpty();
  }

  public TableName table() {
    return table;
  }

  /** 1 for the table as it was created, and one more for each change. */
  public int version() {
    return version;
  }

  /** When this version took effect. Events after this timestamp have it. */
  public Hlc since() {
    return since;
  }

  /** All columns, in the order of a row's cells. */
  public List<Column> columns() {
    return columns;
  }

  /** The primary key's columns, in key order. */
  public List<Column> keyColumns() {
    return keyColumns;
  }

  /** The columns that only earlier or later versions of the table have. */
  public List<Column> otherColumns() {
    return otherColumns;
  }

  /**
   * Finds a column by its label as it is stored, or else as SQL would resolve the name.
   *
   * @return its place in {@link #columns}, or -1
   * @throws IllegalArgumentException if several families have the name
   */
  public int indexOf(String name) {
    Integer known = indexes.get(name);
    if (known != null) {
      return known;
    }
    int index = find(columns, name);
    if (indexes.size() < MAX_REMEMBERED_NAMES) {
      indexes.put(name, index);
    }
    return index;
  }

  /** Whether any version of the table has a column of this name. */
  public boolean everHas(String name) {
    return indexOf(name) >= 0
        || otherColumns.stream().anyMatch(column -> find(List.of(column), name) >= 0);
  }

  private static int find(List<Column> columns, String name) {
    List<String> labels = columns.stream().map(Column::label).toList();
    String resolved = String.join(".", Identifiers.parse(name));
    int exact = labels.contains(name) ? labels.indexOf(name) : labels.indexOf(resolved);
    if (exact >= 0) {
      return exact;
    }
    List<Column> named = columns.stream().filter(column -> column.name().equals(resolved)).toList();
    checkArgument(
        named.size() < 2,
        "Column %s is in several families. Write one of %s.",
        name,
        named.stream().map(Column::label).toList());
    return named.isEmpty() ? -1 : columns.indexOf(named.get(0));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TableSchema that
        && table.equals(that.table)
        && version == that.version
        && columns.equals(that.columns);
  }

  @Override
  public int hashCode() {
    return 31 * table.hashCode() + version;
  }

  @Override
  public String toString() {
    return columns.stream()
        .map(column -> column.label() + " " + column.type())
        .collect(Collectors.joining(", ", table + " v" + version + " (", ")"));
  }
}
