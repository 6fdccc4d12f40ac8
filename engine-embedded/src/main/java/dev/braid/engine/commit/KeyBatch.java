package dev.braid.engine.commit;

import java.util.Collection;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;

/** The keys of as many rows as one small commit takes. */
final class KeyBatch {
  private static final int MAX_ROWS = 512;
  private static final int MAX_BYTES = 1 << 20;

  private final SortedSet<Key> keys = new TreeSet<>();
  private final Consumer<Collection<Key>> commit;
  private long bytes;

  /** The consumer is given each batch in key order. */
  KeyBatch(Consumer<Collection<Key>> commit) {
    this.commit = commit;
  }

  void add(Key key, long rowBytes) {
    keys.add(key);
    bytes += rowBytes;
    if (keys.size() == MAX_ROWS || bytes >= MAX_BYTES) {
      flush();
    }
  }

  void flush() {
    if (!keys.isEmpty()) {
      commit.accept(keys);
      keys.clear();
      bytes = 0;
    }
  }
}
