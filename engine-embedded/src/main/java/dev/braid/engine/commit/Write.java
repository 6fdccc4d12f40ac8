package dev.braid.engine.commit;

import dev.braid.engine.row.Image;
import dev.braid.engine.row.StoredRow;
import dev.braid.engine.row.TableRow;
import dev.braid.engine.table.Table;
import org.jspecify.annotations.Nullable;

/**
 * All that a transaction has done to one row.
 *
 * @param patch the cells to set; null to delete the row
 * @param replaces whether the old row is gone first
 * @param readAt the last commit before the row was first read, or {@link Reads#NEVER}
 * @param sequence rises with each write of the transaction
 * @param earlier the write that this one took over from, if an open scan may need it
 */
record Write(
    @Nullable Image patch, boolean replaces, long readAt, long sequence, @Nullable Write earlier) {
  /** The row after this write, in the table's newest schema, or null if there is none. */
  @Nullable Image applyTo(@Nullable StoredRow row, Table table) {
    if (patch == null) {
      return null;
    }
    return patch
        .in(table.schema())
        .over(row == null || replaces ? table.rows().defaults() : row.image().in(table.schema()));
  }

  /** The newest write of the row that has at most this sequence. */
  @Nullable Write asOf(long limit) {
    Write write = this;
    while (write != null && write.sequence > limit) {
      write = write.earlier;
    }
    return write;
  }

  /**
   * The row that a reader sees.
   *
   * @param current the table now, which knows the schemas of the row and of the write
   * @param shown the table that the reader knows
   */
  static @Nullable TableRow visible(
      byte[] key,
      byte @Nullable [] stored,
      @Nullable Write write,
      long readAt,
      Table current,
      Table shown) {
    StoredRow row = live(stored, current, readAt);
    if (write == null) {
      return row == null
          ? null
          : new TableRow(key, row.timestamp(), row.image().in(shown.schema()));
    }
    Image image = write.applyTo(row, current);
    return image == null ? null : new TableRow(key, readAt, image.in(shown.schema()));
  }

  /** A stored row, or null if there is none or it has expired. */
  static @Nullable StoredRow live(byte @Nullable [] stored, Table table, long readAt) {
    StoredRow row = stored == null ? null : StoredRow.decode(stored, table.history());
    return row == null || row.isExpiredAt(readAt) ? null : row;
  }
}
