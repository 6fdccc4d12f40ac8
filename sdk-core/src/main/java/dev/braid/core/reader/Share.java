package dev.braid.core.reader;

import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.source.Page;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One partition's events from a page. Their weight is charged to the slot until it is freed.
 *
 * @param from where the page began
 * @param cursors as {@link Page#cursors}
 */
public record Share(
    Slot slot, List<PackedEvent> events, Cursor from, @Nullable IntFunction<Cursor> cursors) {
  /** The point from which the event with this index is the partition's next. */
  public Cursor before(int index) {
    if (cursors != null) {
      return index == 0 ? from : cursors.apply(index - 1);
    }
    PackedEvent event = events.get(index);
    return Cursor.at(event.timestamp(), event.lsn() - 1);
  }

  public long weight() {
    return PackedEvent.weight(events);
  }
}
