package dev.braid.core.schema;

import dev.braid.core.type.DataType;

/**
 * A column of a table.
 *
 * @param id stays the same through schema changes, and is never used for another column
 * @param family empty for a key column and for the table's default family
 * @param keyPosition its place in the primary key from 0, or -1
 * @param descending whether it is a DESC part of the key
 */
public record Column(
    int id, String family, String name, DataType type, int keyPosition, boolean descending) {
  public boolean isKey() {
    return keyPosition >= 0;
  }

  /** The name that images use: {@code FAMILY.NAME}, or the name alone in the default family. */
  public String label() {
    return family.isEmpty() ? name : family + "." + name;
  }

  /** The name as SQL text, quoted. */
  public String sql() {
    return new TableName(family, name).sql();
  }
}
