package dev.braid.engine.commit;

import com.google.common.hash.Hashing;
import java.util.Iterator;
import java.util.LinkedHashMap;

/**
 * When rows were last deleted. A deleted row keeps no timestamp, and a transaction that read it
 * must still find out. Only the newest deletes are kept; any row may have been deleted at the last
 * one forgotten.
 */
final class RecentDeletes {
  private static final int CAPACITY = 1 << 16;

  private final LinkedHashMap<Long, Long> byFingerprint = new LinkedHashMap<>();
  private long forgotten;

  static long fingerprint(byte[] rowKey) {
    return Hashing.farmHashFingerprint64().hashBytes(rowKey).asLong();
  }

  void add(long fingerprint, long timestamp) {
    byFingerprint.remove(fingerprint);
    byFingerprint.put(fingerprint, timestamp);
    if (byFingerprint.size() > CAPACITY) {
      Iterator<Long> oldest = byFingerprint.values().iterator();
      forgotten = Math.max(forgotten, oldest.next());
      oldest.remove();
    }
  }

  /** A timestamp at or after the row's last delete. */
  long last(byte[] rowKey) {
    return byFingerprint.getOrDefault(fingerprint(rowKey), forgotten);
  }
}
