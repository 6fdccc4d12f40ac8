package dev.braid.engine.commit;

import com.google.common.primitives.Bytes;
import java.util.Arrays;
import java.util.Comparator;
import dev.braid.engine.storage.Entries;
import dev.braid.engine.storage.Family;
import dev.braid.engine.catalog.KeyRange;
import dev.braid.engine.storage.Keys;
import dev.braid.engine.storage.Layout;
import org.jspecify.annotations.Nullable;
import java.util.PriorityQueue;
import dev.braid.engine.catalog.Table;
import dev.braid.engine.storage.View;
/** A table's stored rows in key order or its reverse, which in a salted table means merging the buckets. */
final class CommittedRows {
  private record Front(Key key, Entries entries) {}

  private final boolean reverse;
  private final int keyStart;
  private final PriorityQueue<Front> fronts;

  CommittedRows(View view, Table table, KeyRange range, boolean reverse) {
    this.reverse = reverse;
    keyStart = Layout.PREFIX + table.keys().saltLength();
    Comparator<Front> order = Comparator.comparing(Front::key);
    fronts = new PriorityQueue<>(reverse ? order.reversed() : order);
    if (range.isEmpty()) {
      return;
    }
    byte[] to = range.to();
    for (byte[] salt : table.keys().inEveryBucket(new byte[0])) {
      Entries entries =
          view.entries(
              Family.ROWS,
              Layout.row(table.id(), Bytes.concat(salt, range.from())),
              Layout.rowsBefore(table.id(), to == null ? Keys.afterPrefix(salt) : Bytes.concat(salt, to)));
      offer(entries, reverse ? entries.last() : entries.first());
    }
  }

  private void offer(Entries entries, boolean found) {
    if (found) {
      fronts.add(new Front(new Key(Arrays.copyOfRange(entries.key(), keyStart, entries.key().length)), entries));
    }
  }

  /** The next row's key, or null after the last. */
  @Nullable Key peek() {
    Front front = fronts.peek();
    return front == null ? null : front.key();
  }

  /** The next row. */
  byte[] take() {
    Entries entries = fronts.remove().entries();
    byte[] row = entries.value();
    offer(entries, reverse ? entries.previous() : entries.next());
    return row;
  }
}
