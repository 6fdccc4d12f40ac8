package dev.braid.engine.commit;

import org.jspecify.annotations.Nullable;
import dev.braid.engine.row.TableRow;
/** The rows of a key range, as of the moment when it was opened. It outlives its transaction. */
public final class RowScan implements AutoCloseable {
  private RowScan() {}
  /** The next row, or null after the last. */
  public @Nullable TableRow next() { throw new UnsupportedOperationException(); }
  @Override public void close() {}
}
