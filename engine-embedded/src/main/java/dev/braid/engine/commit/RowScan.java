package dev.braid.engine.commit;

import dev.braid.engine.catalog.KeyRange;
import com.google.common.collect.Maps;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;
import dev.braid.engine.storage.Store;
import dev.braid.engine.catalog.Table;
import dev.braid.engine.row.TableRow;
import dev.braid.engine.timeline.Timeline;
import dev.braid.engine.storage.View;
import com.google.common.collect.BoundType;
import com.google.common.collect.Range;

/** The rows of a key range, as of the moment when it was opened. It outlives its transaction. */
public final class RowScan implements AutoCloseable {
  private final TableWork work;
  private final Table shown;
  private final Table current;
  private final boolean reverse;
  private final long sequence;
  private final long readAt;
  private final View view;
  private final CommittedRows committed;
  private final Range<Key> range;
  private final NavigableMap<Key, Write> pending;
  private @Nullable Key nextPending;
  private @Nullable Key reached;
  private boolean exhausted;

  RowScan(Store store, Timeline timeline, TableWork work, Table shown, KeyRange keys, boolean reverse, long sequence) {
    this.work = work;
    this.shown = shown;
    this.reverse = reverse;
    this.sequence = sequence;
    readAt = timeline.committed();
    view = store.view();
    try {
      current = timeline.catalog().current(shown);
      committed = new CommittedRows(view, current, keys, reverse);
    } catch (RuntimeException e) {
      view.close();
      throw e;
    }
    Key from = new Key(keys.from());
    byte[] end = keys.isEmpty() ? keys.from() : keys.to();
    range = end == null ? Range.atLeast(from) : Range.closedOpen(from, new Key(end));
    pending = reverse ? Maps.subMap(work.writes, range).descendingMap() : Maps.subMap(work.writes, range);
    nextPending = pending.isEmpty() ? null : pending.firstKey();
  }

  /** The next row, or null after the last. */
  public @Nullable TableRow next() {
    while (!exhausted) {
      Key stored = committed.peek();
      Key written = nextPending;
      Key key = stored == null || (written != null && comesBefore(written, stored)) ? written : stored;
      if (key == null) {
        exhausted = true;
        close();
        break;
      }
      Write write = null;
      if (key.equals(written)) {
        write = pending.get(key);
        nextPending = pending.higherKey(key);
      }
      reached = key;
      TableRow row = Write.visible(key.bytes, key.equals(stored) ? committed.take() : null, write == null ? null : write.asOf(sequence), readAt, current, shown);
      if (row != null) {
        return row;
      }
    }
    return null;
  }

  private boolean comesBefore(Key one, Key other) {
    return reverse ? one.compareTo(other) > 0 : one.compareTo(other) < 0;
  }

  /** The last write of its transaction that it sees. */
  long sequence() {
    return sequence;
  }

  /** When it read a key, or {@link Reads#NEVER} if it has not come that far. */
  long readOf(Key key) {
    return range.contains(key) && (exhausted || (reached != null && !comesBefore(reached, key))) ? readAt : Reads.NEVER;
  }

  @Override
  public void close() {
    view.close();
    if (!work.openScans.remove(this)) {
      return;
    }
    if (exhausted) {
      work.reads.add(range, readAt);
    } else if (reached != null) {
      work.reads.add(range.intersection(reverse ? Range.downTo(reached, BoundType.CLOSED) : Range.atMost(reached)), readAt);
    }
  }
}
