package dev.braid.engine.changelog;

import static java.util.Objects.requireNonNull;

import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Cursor;
import dev.braid.engine.storage.View;
import dev.braid.engine.table.Table;
import java.util.Collection;
import java.util.Iterator;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The rows that some tables had at a timestamp, one {@link TableSnapshot} after the other. */
public final class SnapshotScan implements AutoCloseable {
  private final View view;
  private final Iterator<Table> tables;
  private final BiConsumer<Table, Cursor> requireLogged;
  private final Shapes shapes;
  private final SnapshotCursor from;
  private @Nullable TableSnapshot current;

  /**
   * Takes over a view.
   *
   * @param tables by id, as of the view or later
   * @param requireLogged throws unless the view has all of a table's events after a cursor
   */
  public SnapshotScan(
      View view,
      Collection<Table> tables,
      BiConsumer<Table, Cursor> requireLogged,
      Shapes shapes,
      SnapshotCursor from) {
    this.view = view;
    this.tables =
        tables.stream()
            .filter(table -> table.id() >= from.table)
            .filter(
                table ->
                    table.created().compareTo(from.asOf) <= 0
                        && table.dropped().compareTo(from.asOf) > 0)
            .iterator();
    this.requireLogged = requireLogged;
    this.shapes = shapes;
    this.from = from;
    current = nextTable();
  }

  private @Nullable TableSnapshot nextTable() {
    if (!tables.hasNext()) {
      return null;
    }
    Table table = tables.next();
    SnapshotCursor start =
        table.id() == from.table ? from : SnapshotCursor.before(table.id(), from.asOf);
    requireLogged.accept(table, start.log);
    return new TableSnapshot(
        view, table, shapes.of(table, table.history().at(from.asOf).version()), start);
  }

  /** The next row, or null after the last. */
  public @Nullable PackedEvent next() {
    for (; current != null; current = nextTable()) {
      PackedEvent row = current.next();
      if (row != null) {
        return row;
      }
    }
    return null;
  }

  /** The point just after the row that was last returned. */
  public SnapshotCursor cursor() {
    return requireNonNull(current).cursor();
  }

  @Override
  public void close() {
    view.close();
  }
}
