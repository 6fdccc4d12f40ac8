package dev.braid.engine.commit;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Copies of stored rows that are written again and again, so that a commit need not look up what it
 * replaces. Every durable write of a row passes through here, so a copy is never out of date. A
 * dropped table's copies are never asked for, as its id is not used again. For the writer alone.
 */
final class RecentRows {
  /** About what an entry takes on the heap, beside its bytes. */
  private static final int OVERHEAD = 96;

  private final Map<Key, byte[]> rows = new LinkedHashMap<>();
  private final long capacity = Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 16);
  private long bytes;

  /** The stored row, or null if only the store can tell. */
  byte @Nullable [] get(Key key) {
    return rows.get(key);
  }

  /** A row that was there has been replaced, or with null deleted. The oldest copies make room. */
  void replace(Key key, byte @Nullable [] row) {
    bytes += weight(key, row) - weight(key, row == null ? rows.remove(key) : rows.put(key, row));
    while (bytes > capacity) {
      Map.Entry<Key, byte[]> oldest = rows.entrySet().iterator().next();
      replace(oldest.getKey(), null);
    }
  }

  private static long weight(Key key, byte @Nullable [] row) {
    return row == null ? 0 : (long) OVERHEAD + key.bytes.length + row.length;
  }
}
