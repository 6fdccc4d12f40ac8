package dev.braid.engine.commit;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import dev.braid.engine.row.TableRow;
import dev.braid.engine.storage.Store;
import dev.braid.engine.storage.View;
import dev.braid.engine.table.KeyRange;
import dev.braid.engine.table.Table;
import dev.braid.engine.timeline.Timeline;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/**
 * The rows of some key ranges, as of the moment when it was opened. It outlives its transaction.
 */
public final class RowScan implements AutoCloseable {
  private final TableWork work;
  private final Table shown;
  private final Table current;
  private final boolean reverse;
  private final long sequence;
  private final long readAt;
  private final View view;
  private final CommittedRows committed;
  private final Iterator<Range<Key>> ranges;

  /** The range being read; null after the last. */
  private @Nullable Range<Key> range;

  private @Nullable Key reached;
  private @Nullable Key nextPending;

  RowScan(
      Store store,
      Timeline timeline,
      TableWork work,
      Table shown,
      List<KeyRange> keys,
      boolean reverse,
      long sequence) {
    this.work = work;
    this.shown = shown;
    this.reverse = reverse;
    this.sequence = sequence;
    List<Range<Key>> wanted =
        keys.stream().filter(one -> !one.isEmpty()).map(RowScan::rangeOf).toList();
    ranges = (reverse ? Lists.reverse(wanted) : wanted).iterator();
    readAt = timeline.readPoint(shown);
    view = store.view();
    try {
      current = timeline.catalog().current(shown);
      committed =
          new CommittedRows(
              view,
              current,
              wanted.isEmpty()
                  ? rangeOf(KeyRange.ALL)
                  : wanted.get(0).span(wanted.get(wanted.size() - 1)),
              reverse);
      enterNextRange();
    } catch (RuntimeException e) {
      view.close();
      throw e;
    }
  }

  private static Range<Key> rangeOf(KeyRange keys) {
    byte[] to = keys.to();
    return to == null
        ? Range.atLeast(new Key(keys.from()))
        : Range.closedOpen(new Key(keys.from()), new Key(to));
  }

  private void enterNextRange() {
    reached = null;
    range = ranges.hasNext() ? ranges.next() : null;
    if (range != null) {
      committed.enter(range);
      NavigableMap<Key, Write> pending = Maps.subMap(work.writes, range);
      nextPending = pending.isEmpty() ? null : reverse ? pending.lastKey() : pending.firstKey();
    }
  }

  /** The next row, or null after the last. */
  public @Nullable TableRow next() {
    while (range != null) {
      Key stored = committed.peek();
      Key written = nextPending;
      Key key =
          stored == null || (written != null && comesBefore(written, stored)) ? written : stored;
      if (key == null) {
        work.reads.add(range, readAt);
        enterNextRange();
        continue;
      }
      Write write = null;
      if (key.equals(written)) {
        write = work.writes.get(key);
        Key following = reverse ? work.writes.lowerKey(key) : work.writes.higherKey(key);
        nextPending = following != null && range.contains(following) ? following : null;
      }
      reached = key;
      TableRow row =
          Write.visible(
              key.bytes,
              key.equals(stored) ? committed.take() : null,
              write == null ? null : write.asOf(sequence),
              readAt,
              current,
              shown);
      if (row != null) {
        return row;
      }
    }
    close();
    return null;
  }

  private boolean comesBefore(Key one, Key other) {
    return reverse ? one.compareTo(other) > 0 : one.compareTo(other) < 0;
  }

  /** The last write of its transaction that it sees. */
  long sequence() {
    return sequence;
  }

  /**
   * When it read a key of the range that it is in, or {@link Reads#NEVER} if it has not come that
   * far.
   */
  long readOf(Key key) {
    return range != null && reached != null && range.contains(key) && !comesBefore(reached, key)
        ? readAt
        : Reads.NEVER;
  }

  @Override
  public void close() {
    view.close();
    if (work.openScans.remove(this) && range != null && reached != null) {
      work.reads.add(
          range.intersection(reverse ? Range.atLeast(reached) : Range.atMost(reached)), readAt);
    }
  }
}
