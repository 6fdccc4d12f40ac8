package dev.braid.engine.catalog;

import dev.braid.core.schema.Column;
import dev.braid.core.type.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A column that is to be made.
 *
 * @param family empty for a key column and for the table's default family
 * @param keyPosition its place in the primary key from 0, or -1
 * @param defaultValue what a new row gets if its first write leaves the column out; null for
 *     nothing
 */
public record ColumnDefinition(
    String family,
    String name,
    DataType type,
    int keyPosition,
    boolean descending,
    boolean notNull,
    @Nullable Object defaultValue) {
  /** Whether a column has this one's family and name. */
  public boolean names(Column column) {
    return column.name().equals(name) && column.family().equals(family);
  }
}
