package dev.braid.engine.commit;

import java.util.BitSet;
import dev.braid.engine.catalog.KeyRange;
import org.jspecify.annotations.Nullable;
import java.util.function.Supplier;
import dev.braid.engine.catalog.Table;
import dev.braid.engine.row.TableRow;
/**
 * Pending writes, and what was read before them. It holds no lock or handle, so to roll it back is to
 * forget it. For one thread at a time.
 */
public final class Transaction {
  private Transaction() {}
  /** Runs a statement. If it throws, its writes are taken back. */
  public <T> T statement(Supplier<T> body) { throw new UnsupportedOperationException(); }
  /** The row with a key, with every write of this transaction so far. */
  public @Nullable TableRow get(Table table, byte[] key) { throw new UnsupportedOperationException(); }
  /** The rows in key order or its reverse. Writes made after this call are not seen. */
  public RowScan scan(Table table, KeyRange range, boolean reverse) { throw new UnsupportedOperationException(); }
  /** The key of the row that {@link #upsert} would write. */
  public byte[] keyOf(Table table, @Nullable Object[] values, BitSet written) { throw new UnsupportedOperationException(); }
  /**
   * Sets some columns of a row, which is made if it is missing. Neither argument is kept.
   *
   * @param values by place in the table's schema; they are coerced here
   * @param written the places to set. A key column that is left out takes its default, or NULL.
   */
  public void upsert(Table table, @Nullable Object[] values, BitSet written) { throw new UnsupportedOperationException(); }
  public void delete(Table table, byte[] key) { throw new UnsupportedOperationException(); }
  public boolean hasWrites() { throw new UnsupportedOperationException(); }
  /** Makes the writes durable, or throws and makes none. Either way the transaction is over. */
  public void commit() { throw new UnsupportedOperationException(); }
}
