package dev.braid.engine.table;

import dev.braid.core.schema.Column;
import dev.braid.core.type.DataType;
import dev.braid.engine.row.Image;
import org.jspecify.annotations.Nullable;

/**
 * A column that is to be made.
 *
 * @param family empty for a key column and for the table's default family
 * @param keyPosition its place in the primary key from 0, or -1
 * @param defaultValue what a new row gets if its first write leaves the column out; null for
 *     nothing
 * @param using what the rows that exist get in place of the default
 */
public record ColumnDefinition(
    String family,
    String name,
    DataType type,
    int keyPosition,
    boolean descending,
    boolean notNull,
    @Nullable Object defaultValue,
    @Nullable Formula using) {

  /** Computes a value from a row. */
  public interface Formula {
    @Nullable Object valueFor(Image row, long written);
  }

  public ColumnDefinition(
      String family,
      String name,
      DataType type,
      int keyPosition,
      boolean descending,
      boolean notNull,
      @Nullable Object defaultValue) {
    this(family, name, type, keyPosition, descending, notNull, defaultValue, null);
  }

  /** Whether a column has this one's family and name. */
  public boolean names(Column column) {
    return column.name().equals(name) && column.family().equals(family);
  }

  /** Whether the rows that exist cannot be left without a value. */
  boolean needsBackfill() {
    return notNull || defaultValue != null || using != null;
  }
}
