package dev.braid.core.sql.phoenix.bookmark;

import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.event.PackedEvent;
import java.util.List;

/**
 * A point in a partition's index. It holds no key, so it is small and shows nothing of a row.
 *
 * @param done every millisecond up to this one lies behind
 * @param count how many events of the next millisecond lie behind too
 * @param last the fingerprint of the last of those
 */
public record Mark(long done, int count, long last) {
  public static Mark after(long time) {
    return new Mark(time, 0, 0);
  }

  public static long time(PackedEvent event) {
    return event.timestamp().epochMilli();
  }

  /** Names an event, since a row changes at most once in a millisecond. */
  public static long fingerprint(PackedEvent event) {
    return event.keyHash() ^ Tally.scatter(time(event));
  }

  /** The newest millisecond with anything behind this mark. */
  public long reach() {
    return count == 0 ? done : done + 1;
  }

  /** The point after these events, which follow this one. */
  public Mark past(List<PackedEvent> events) {
    if (events.isEmpty()) {
      return this;
    }
    PackedEvent newest = events.get(events.size() - 1);
    int first = events.size() - 1;
    while (first > 0 && time(events.get(first - 1)) == time(newest)) {
      first--;
    }
    int before = time(newest) == done + 1 ? count : 0;
    return new Mark(time(newest) - 1, before + events.size() - first, fingerprint(newest));
  }

  void write(ByteSink out) {
    out.putVarint(done);
    out.putVarint(count);
    if (count > 0) {
      out.putFixed(last, Long.BYTES);
    }
  }

  static Mark read(ByteCursor in) {
    long done = in.varint();
    int count = in.count();
    return new Mark(done, count, count > 0 ? in.fixed(Long.BYTES) : 0);
  }
}
