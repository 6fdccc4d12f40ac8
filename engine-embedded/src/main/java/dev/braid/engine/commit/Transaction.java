package dev.braid.engine.commit;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import dev.braid.core.bytes.ByteSink;
import dev.braid.engine.row.Image;
import dev.braid.engine.row.TableRow;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.Store;
import dev.braid.engine.table.KeyRange;
import dev.braid.engine.table.Limit;
import dev.braid.engine.table.Table;
import dev.braid.engine.timeline.Timeline;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Pending writes, and what was read before them. It holds no lock or handle, so to roll it back is
 * to forget it. For one thread at a time.
 *
 * <p>Reads see the latest commit and these writes. A write to a row that was not read first is
 * merged into the row at commit. One that was read first fails the commit if the row has changed
 * since.
 */
public final class Transaction {
  private record Undo(TableWork work, Key key, @Nullable Write write) {}

  /** About what a pending write takes on the heap, beside its key and cells. */
  private static final int ROW_OVERHEAD = 128;

  private final Store store;
  private final Timeline timeline;
  private final Committer committer;
  private final SortedMap<Integer, TableWork> tables = new TreeMap<>();
  private final ArrayList<Undo> undo = new ArrayList<>();
  private final ByteSink scratch = new ByteSink(256);
  private int statementDepth;
  private long sequence;
  private long bytes;
  private boolean over;

  Transaction(Store store, Timeline timeline, Committer committer) {
    this.store = store;
    this.timeline = timeline;
    this.committer = committer;
  }

  /** Runs a statement. If it throws, its writes are taken back. */
  public <T> T statement(Supplier<T> body) {
    int mark = undo.size();
    statementDepth++;
    try {
      return body.get();
    } catch (RuntimeException | Error e) {
      while (undo.size() > mark) {
        Undo last = undo.remove(undo.size() - 1);
        set(last.work(), last.key(), last.write());
      }
      throw e;
    } finally {
      if (--statementDepth == 0) {
        undo.clear();
      }
    }
  }

  /** The row with a key, with every write of this transaction so far. */
  public @Nullable TableRow get(Table table, byte[] key) {
    TableWork work = workOn(table);
    long readAt = timeline.readPoint(table);
    byte[] stored = stored(table, key);
    Key read = new Key(key);
    Table current = timeline.catalog().current(table);
    TableRow row = Write.visible(key, stored, work.writes.get(read), readAt, current, table);
    work.reads.add(read, row == null ? readAt : Math.max(readAt, row.timestamp().value()));
    return row;
  }

  private byte @Nullable [] stored(Table table, byte[] key) {
    return store.get(Family.ROWS, Layout.row(table.id(), table.keys().salted(key)));
  }

  /**
   * The rows of sorted, disjoint ranges, in key order or its reverse. Later writes are not seen.
   */
  public RowScan scan(Table table, List<KeyRange> ranges, boolean reverse) {
    TableWork work = workOn(table);
    RowScan scan = new RowScan(store, timeline, work, table, ranges, reverse, sequence);
    work.openScans.add(scan);
    return scan;
  }

  /** The key of the row that {@link #upsert} would write. */
  public byte[] keyOf(Table table, @Nullable Object[] values, BitSet written) {
    return table.rows().key(values, written);
  }

  /**
   * Sets some columns of a row, which is made if it is missing. Neither argument is kept.
   *
   * @param values by place in the table's schema; they are coerced here
   * @param written the places to set. A key column that is left out takes its default, or NULL.
   */
  public void upsert(Table table, @Nullable Object[] values, BitSet written) {
    write(
        table,
        new Key(keyOf(table, values, written)),
        table.rows().patch(values, written, scratch),
        table.rows().needsExistingRow(written));
  }

  public void delete(Table table, byte[] key) {
    write(table, new Key(key), null, false);
  }

  private void write(Table table, Key key, @Nullable Image patch, boolean needsRow) {
    TableWork work = workOn(table);
    Write old = work.writes.get(key);
    Write write = work.next(key, old, patch, ++sequence);
    if (needsRow) {
      checkEarly(table, key, write);
    }
    Limit.TRANSACTION.check(bytes + weight(key, write) - weight(key, old), table.name());
    if (statementDepth > 0) {
      undo.add(new Undo(work, key, old));
    }
    set(work, key, write);
  }

  /** The commit checks again, but a missing value should fail the statement that left it out. */
  private void checkEarly(Table table, Key key, Write write) {
    long readAt = timeline.readPoint(table);
    byte[] stored = stored(table, key.bytes);
    Table current = timeline.catalog().current(table);
    current
        .rows()
        .check(requireNonNull(write.applyTo(Write.live(stored, current, readAt), current)));
  }

  private void set(TableWork work, Key key, @Nullable Write write) {
    Write old = write == null ? work.writes.remove(key) : work.writes.put(key, write);
    bytes += weight(key, write) - weight(key, old);
  }

  private static long weight(Key key, @Nullable Write write) {
    if (write == null) {
      return 0;
    }
    Image patch = write.patch();
    return (long) ROW_OVERHEAD + key.bytes.length + (patch == null ? 0 : patch.length());
  }

  private TableWork workOn(Table table) {
    checkState(!over, "The transaction is over.");
    return tables.computeIfAbsent(table.id(), id -> new TableWork(table));
  }

  public boolean hasWrites() {
    return bytes > 0;
  }

  long bytes() {
    return bytes;
  }

  Collection<TableWork> work() {
    return tables.values();
  }

  /** Makes the writes durable, or throws and makes none. Either way the transaction is over. */
  public void commit() {
    checkState(!over, "The transaction is over.");
    over = true;
    if (hasWrites()) {
      committer.commit(this);
    }
  }
}
