package dev.braid.engine.table;

import dev.braid.core.schema.Column;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.row.Image;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A change that every row of a table has to go through, and that some have not yet. The table's
 * rows are visited in small commits, and any other write to a row makes the change as well.
 */
public sealed interface Rework {
  /** Gives rows the expiry of a new TTL. It makes no events. */
  record Restamp() implements Rework {}

  /**
   * Takes the values of a failed {@link Backfill} out of the rows, before their columns are
   * dropped.
   */
  record Retraction(List<Column> columns) implements Rework {
    @Override
    public Image apply(Image row, long written, BitSet changed) {
      BitSet present = row.present();
      Image left = row;
      for (Column column : columns) {
        int place = row.schema().columns().indexOf(column);
        if (present.get(place)) {
          left = left.without(place);
          changed.set(place);
        }
      }
      return left;
    }
  }

  /** The columns that it adds or takes back. Rows may lack them even if they are NOT NULL. */
  default List<Column> columns() {
    return List.of();
  }

  /**
   * A row as it has to be. Only the thread that is writing may ask.
   *
   * @param row in the table's newest schema
   * @param written the timestamp of the row's last commit
   * @param changed gets the places of the cells that differ
   */
  default Image apply(Image row, long written, BitSet changed) {
    return row;
  }

  /** Gives new columns a value in each row that has none. It does not outlast its process. */
  final class Backfill implements Rework {
    private final Map<Column, ColumnDefinition> added;
    private volatile @Nullable EngineException failure;

    Backfill(Map<Column, ColumnDefinition> added) {
      this.added = added;
    }

    @Override
    public List<Column> columns() {
      return List.copyOf(added.keySet());
    }

    /** A value that cannot be computed fails the backfill, and never the write that met it. */
    @Override
    public Image apply(Image row, long written, BitSet changed) {
      BitSet present = row.present();
      Image filled = row;
      for (Map.Entry<Column, ColumnDefinition> entry : added.entrySet()) {
        int place = row.schema().columns().indexOf(entry.getKey());
        if (failure == null && !present.get(place) && entry.getValue().needsBackfill()) {
          try {
            filled = filled.with(place, value(entry.getKey(), entry.getValue(), row, written));
            changed.set(place);
          } catch (EngineException e) {
            failure = e;
          }
        }
      }
      return filled;
    }

    private static @Nullable Object value(
        Column column, ColumnDefinition definition, Image row, long written) {
      ColumnDefinition.Formula using = definition.using();
      Object value =
          Columns.coerce(
              column, using == null ? definition.defaultValue() : using.valueFor(row, written));
      if (value == null && definition.notNull()) {
        throw ErrorCode.NULL_NOT_ALLOWED.exception(
            row.schema().table()
                + "."
                + column.label()
                + " may not be NULL, and a row would have no value. Give it a DEFAULT, or a USING that is never NULL.");
      }
      return value;
    }

    /** Throws what it has failed with, if anything. */
    public void requireSound() {
      EngineException known = failure;
      if (known != null) {
        throw known;
      }
    }
  }
}
