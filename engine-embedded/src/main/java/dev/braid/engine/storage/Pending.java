package dev.braid.engine.storage;

import com.google.common.hash.Hashing;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;

/**
 * A write on its way into RocksDB. Inserting many rows there takes about as long as all the rest of
 * a commit, so it can be left to another thread once the write is durable.
 */
final class Pending {
  /** Fewer edits are applied in less time than it takes to wake a thread. */
  private static final int WORTH_A_THREAD = 32;

  private final Tables tables;
  private final WriteBatch staged = new WriteBatch();
  private boolean overflowed;
  private List<Edit> rest = List.of();
  private int restStaged;

  /** The sorted hashes of its keys; null if it may touch any key. */
  private int @Nullable [] keys;

  private volatile boolean over;

  Pending(Tables tables) {
    this.tables = tables;
  }

  boolean isOver() {
    return over;
  }

  /** Moves edits off the heap. */
  void stage(List<Edit> edits) throws RocksDBException {
    overflowed = true;
    for (Edit edit : edits) {
      tables.stage(edit, staged);
    }
  }

  /** Takes the last edits, and says whether another thread should apply the write. */
  boolean complete(List<Edit> edits) {
    rest = edits;
    if (overflowed || edits.size() < WORTH_A_THREAD) {
      return false;
    }
    int[] hashes = new int[edits.size()];
    for (int i = 0; i < hashes.length; i++) {
      if (edits.get(i).kind() == Edit.Kind.DELETE_PREFIX) {
        return false;
      }
      hashes[i] = hash(edits.get(i).key());
    }
    Arrays.sort(hashes);
    keys = hashes;
    return true;
  }

  /** Whether a read of a key must {@link #apply} it first. */
  boolean mayChange(byte[] key) {
    return !over && (keys == null || Arrays.binarySearch(keys, hash(key)) >= 0);
  }

  private static int hash(byte[] key) {
    return Hashing.murmur3_32_fixed().hashBytes(key).asInt();
  }

  /**
   * Returns when RocksDB has it, by this thread or another. After a failure, it can be repeated.
   */
  void apply() throws RocksDBException {
    if (over) {
      return;
    }
    synchronized (this) {
      if (!over) {
        for (; restStaged < rest.size(); restStaged++) {
          tables.stage(rest.get(restStaged), staged);
        }
        tables.write(staged);
        discard();
      }
    }
  }

  synchronized void discard() {
    over = true;
    rest = List.of();
    staged.close();
  }
}
