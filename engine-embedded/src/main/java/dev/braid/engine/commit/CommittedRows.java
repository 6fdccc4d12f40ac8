package dev.braid.engine.commit;

import com.google.common.collect.Range;
import com.google.common.primitives.Bytes;
import dev.braid.engine.storage.Entries;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Keys;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.View;
import dev.braid.engine.table.Table;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * A table's stored rows in key order or its reverse, which in a salted table means merging the
 * buckets.
 */
final class CommittedRows {
  private final class Bucket {
    final byte[] prefix;
    final Entries entries;
    Key key = new Key(new byte[0]);

    Bucket(View view, Table table, byte[] salt, Range<Key> span) {
      prefix = Layout.row(table.id(), salt);
      byte[] end =
          span.hasUpperBound()
              ? Bytes.concat(salt, span.upperEndpoint().bytes)
              : Keys.afterPrefix(salt);
      entries =
          view.entries(
              Family.ROWS, stored(span.lowerEndpoint()), Layout.rowsBefore(table.id(), end));
    }

    byte[] stored(Key unsalted) {
      return Bytes.concat(prefix, unsalted.bytes);
    }

    boolean seek() {
      if (!reverse) {
        return entries.atOrAfter(stored(range.lowerEndpoint()));
      }
      if (!range.hasUpperBound()) {
        return entries.last();
      }
      byte[] end = stored(range.upperEndpoint());
      return entries.atOrBefore(end) && (!Arrays.equals(entries.key(), end) || entries.previous());
    }

    void offer(boolean found) {
      if (found) {
        key = new Key(Arrays.copyOfRange(entries.key(), prefix.length, entries.key().length));
        if (range.contains(key)) {
          fronts.add(this);
        }
      }
    }
  }

  private final boolean reverse;
  private final List<Bucket> buckets;
  private final PriorityQueue<Bucket> fronts;
  private Range<Key> range;

  /**
   * All ranges that will be entered lie inside the span, and like it include their start and not
   * their end.
   */
  CommittedRows(View view, Table table, Range<Key> span, boolean reverse) {
    this.reverse = reverse;
    this.range = span;
    Comparator<Bucket> order = Comparator.comparing(bucket -> bucket.key);
    fronts = new PriorityQueue<>(reverse ? order.reversed() : order);
    buckets =
        table.keys().inEveryBucket(new byte[0]).stream()
            .map(salt -> new Bucket(view, table, salt, span))
            .toList();
  }

  /** Goes on with the rows of a range, once those of the last are all taken. */
  void enter(Range<Key> next) {
    range = next;
    buckets.forEach(bucket -> bucket.offer(bucket.seek()));
  }

  /** The next row's key, or null after the range's last. */
  @Nullable Key peek() {
    Bucket front = fronts.peek();
    return front == null ? null : front.key;
  }

  /** The next row. */
  byte[] take() {
    Bucket front = fronts.remove();
    byte[] row = front.entries.value();
    front.offer(reverse ? front.entries.previous() : front.entries.next());
    return row;
  }
}
