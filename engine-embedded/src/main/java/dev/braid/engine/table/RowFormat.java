package dev.braid.engine.table;

import dev.braid.core.bytes.ByteSink;
import dev.braid.core.schema.Cells;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableSchema;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.row.Image;
import dev.braid.engine.row.TableRow;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns values into a table's keys and cells, and holds them to its defaults, NOT NULLs and limits.
 */
public final class RowFormat {
  private final TableSchema schema;
  private final KeyFormat keys;
  private final Image defaults;
  private final int[] keyPlaces;
  private final BitSet notNull = new BitSet();

  /** The columns outside the key that a new row must be given. */
  private final BitSet required = new BitSet();

  /** Rows need not have the unsettled columns. */
  RowFormat(Columns columns, KeyFormat keys, List<Column> unsettled) {
    this.schema = columns.history().latest();
    this.keys = keys;
    this.defaults = columns.defaults();
    this.keyPlaces = schema.keyColumns().stream().mapToInt(schema.columns()::indexOf).toArray();
    BitSet defaulted = defaults.present();
    for (int place = 0; place < schema.columns().size(); place++) {
      Column column = schema.columns().get(place);
      notNull.set(
          place,
          columns.notNull().contains(column.id())
              || (column.isKey() && column.type().hasFixedKey()));
      required.set(
          place,
          notNull.get(place)
              && !column.isKey()
              && !defaulted.get(place)
              && !unsettled.contains(column));
    }
  }

  /** What a new row is before its first write. */
  public Image defaults() {
    return defaults;
  }

  @Nullable Object defaultValue(int place) {
    return new TableRow(new byte[0], 0, defaults).get(place);
  }

  /** The key of a write. A key column that is left out takes its default, or NULL. */
  public byte[] key(@Nullable Object[] values, BitSet written) {
    List<@Nullable Object> parts = new ArrayList<>(keyPlaces.length);
    for (int place : keyPlaces) {
      parts.add(value(place, values, written));
    }
    byte[] key = keys.encode(parts);
    if (key.length == 0 || Collections.frequency(parts, null) == parts.size()) {
      throw nullRefused(keyPlaces[0]);
    }
    Limit.KEY.check(key.length, schema.table());
    return key;
  }

  /** The cells of a write, absent where it leaves a column as it is. */
  public Image patch(@Nullable Object[] values, BitSet written, ByteSink scratch) {
    scratch.truncate(0);
    for (int place = 0; place < schema.columns().size(); place++) {
      Column column = schema.columns().get(place);
      if (written.get(place) || column.isKey()) {
        Cells.write(column.type(), value(place, values, written), scratch);
      } else {
        scratch.put(Cells.ABSENT);
      }
    }
    checkSize(scratch.size());
    return Image.of(schema, scratch);
  }

  private @Nullable Object value(int place, @Nullable Object[] values, BitSet written) {
    Object value =
        written.get(place)
            ? Columns.coerce(schema.columns().get(place), values[place])
            : defaultValue(place);
    if (value == null && notNull.get(place)) {
      throw nullRefused(place);
    }
    return value;
  }

  /** Whether a write of these columns is only right for a row that exists. */
  public boolean needsExistingRow(BitSet written) {
    return firstMissing(written) >= 0;
  }

  /** Refuses a whole row that is too large or lacks a value. */
  public void check(Image row) {
    checkSize(row.length());
    if (!required.isEmpty()) {
      BitSet present = row.present();
      if (needsExistingRow(present)) {
        throw nullRefused(firstMissing(present));
      }
    }
  }

  private int firstMissing(BitSet present) {
    int place = required.nextSetBit(0);
    while (place >= 0 && present.get(place)) {
      place = required.nextSetBit(place + 1);
    }
    return place;
  }

  private void checkSize(int length) {
    Limit.ROW.check(length, schema.table());
  }

  private EngineException nullRefused(int place) {
    return ErrorCode.NULL_NOT_ALLOWED.exception(
        schema.table()
            + "."
            + schema.columns().get(place).label()
            + " may not be NULL. Give it a value.");
  }
}
