package dev.braid.engine.row;

import dev.braid.core.time.Hlc;
import org.jspecify.annotations.Nullable;
/** A row, in the schema of the table that it was read through. Cells are decoded on demand. */
public final class TableRow {
  private TableRow() {}
  public byte[] key() { throw new UnsupportedOperationException(); }
  /** The value of the column with this place, or null if it is NULL or was never written. */
  public @Nullable Object get(int column) { throw new UnsupportedOperationException(); }
  /** The row's last commit; for a row with a pending write, the last commit before the read. */
  public Hlc timestamp() { throw new UnsupportedOperationException(); }
}
