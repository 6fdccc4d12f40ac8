package dev.braid.engine.commit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Range;
import com.google.common.collect.RangeMap;
import com.google.common.collect.TreeRangeMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * When a transaction first read each key of a table. A scan is kept as a range, so it covers absent
 * rows and its size does not matter. Past a limit the whole table counts as read, which can only
 * add conflicts.
 */
final class Reads {
  static final long NEVER = Long.MAX_VALUE;
  private static final int MAX_ENTRIES = 100_000;

  private final Map<Key, Long> keys = new HashMap<>();
  private final RangeMap<Key, Long> ranges = TreeRangeMap.create();
  private int rangeCount;
  private long earliest = NEVER;
  private boolean everything;

  void add(Key key, long readAt) {
    if (hasRoom(readAt)) {
      keys.putIfAbsent(key, readAt);
    }
  }

  void add(Range<Key> range, long readAt) {
    if (hasRoom(readAt)) {
      ranges.merge(range, readAt, (one, other) -> Math.min(one, requireNonNull(other)));
      rangeCount++;
    }
  }

  private boolean hasRoom(long readAt) {
    earliest = Math.min(earliest, readAt);
    if (!everything && keys.size() + rangeCount >= MAX_ENTRIES) {
      everything = true;
      keys.clear();
      ranges.clear();
    }
    return !everything;
  }

  long firstReadOf(Key key) {
    if (everything || earliest == NEVER) {
      return earliest;
    }
    return Math.min(
        keys.getOrDefault(key, NEVER), Objects.requireNonNullElse(ranges.get(key), NEVER));
  }
}
