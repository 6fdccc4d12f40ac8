package dev.braid.server.console;

import dev.braid.core.ChangeEvent;
import dev.braid.core.Operation;
import dev.braid.core.Origin;
import dev.braid.core.Row;
import dev.braid.core.schema.Column;
import dev.braid.server.text.EventLine;
import dev.braid.server.text.Printable;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An event as the tail shows it. Values are text already, so that a browser cannot round them.
 *
 * @param leftOut how many events came between the one that was shown before and this
 * @param columns the others than the key's
 * @param moreColumns how many of them did not fit; changed ones are the last to go
 */
record ShownChange(
    long leftOut,
    long time,
    String table,
    Operation operation,
    Origin origin,
    boolean late,
    String partition,
    List<Cell> key,
    boolean hasBefore,
    boolean hasAfter,
    List<Cell> columns,
    int moreColumns) {
  private static final int MAX_COLUMNS = 64;
  private static final int MAX_VALUE_CHARS = 200;

  /** One column. A side is null if that row does not hold the column at all. */
  record Cell(String name, @Nullable String before, @Nullable String after, boolean changed) {}

  static ShownChange of(ChangeEvent event, long leftOut) {
    Row before = event.before();
    Row after = event.after();
    List<Cell> cells =
        event.schema().columns().stream()
            .filter(column -> !column.isKey())
            .map(column -> cell(column, before, after))
            .filter(cell -> cell.before != null || cell.after != null)
            .toList();
    Set<Cell> shown =
        cells.stream()
            .sorted(Comparator.comparing(cell -> !cell.changed))
            .limit(MAX_COLUMNS)
            .collect(Collectors.toSet());
    return new ShownChange(
        leftOut,
        event.timestamp().epochMilli(),
        event.table(),
        event.operation(),
        event.origin(),
        event.isLate(),
        event.partitionId(),
        event.schema().keyColumns().stream()
            .map(column -> cell(column, null, event.key()))
            .toList(),
        before != null,
        after != null,
        cells.stream().filter(shown::contains).toList(),
        cells.size() - shown.size());
  }

  private static Cell cell(Column column, @Nullable Row before, @Nullable Row after) {
    String old = literal(before, column);
    String now = literal(after, column);
    return new Cell(
        Printable.escape(column.label()),
        shorten(old),
        shorten(now),
        before != null && after != null && !Objects.equals(old, now));
  }

  private static @Nullable String literal(@Nullable Row row, Column column) {
    return row == null || !row.has(column.label())
        ? null
        : EventLine.literal(row.get(column.label()), column.type());
  }

  private static @Nullable String shorten(@Nullable String value) {
    return value == null ? null : Printable.escapeValue(Printable.abridge(value, MAX_VALUE_CHARS));
  }
}
