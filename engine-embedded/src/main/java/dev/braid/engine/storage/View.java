package dev.braid.engine.storage;

import dev.braid.engine.error.ErrorCode;
import java.util.ArrayDeque;
import java.util.Deque;
import org.rocksdb.AbstractNativeReference;
import org.rocksdb.ReadOptions;
import org.rocksdb.Slice;
import org.rocksdb.Snapshot;

/**
 * The store as it was at one moment. Closing it, from any thread, closes its {@link Entries} too.
 */
public final class View implements AutoCloseable {
  private final Store store;
  private final Tables tables;
  private final Snapshot snapshot;
  private final Deque<AbstractNativeReference> owned = new ArrayDeque<>();
  private boolean freed;

  View(Store store, Tables tables) {
    this.store = store;
    this.tables = tables;
    this.snapshot = tables.rocks.getSnapshot();
  }

  /** The entries from one key, inclusive, to a later one, exclusive. */
  public Entries entries(Family family, byte[] from, byte[] to) {
    return guarded(
        () -> {
          Slice lower = own(new Slice(from));
          Slice upper = own(new Slice(to));
          ReadOptions options =
              own(new ReadOptions())
                  .setSnapshot(snapshot)
                  .setIterateLowerBound(lower)
                  .setIterateUpperBound(upper);
          return new Entries(this, own(tables.rocks.newIterator(tables.handle(family), options)));
        });
  }

  private <T extends AbstractNativeReference> T own(T object) {
    owned.push(object);
    return object;
  }

  <T> T guarded(Store.Native<T> work) {
    return store.guarded(
        () -> {
          synchronized (this) {
            if (freed) {
              throw ErrorCode.CLOSED.exception("The scan was closed. Run the query again.");
            }
            return work.call();
          }
        });
  }

  synchronized void free() {
    freed = true;
    while (!owned.isEmpty()) {
      owned.pop().close();
    }
    tables.rocks.releaseSnapshot(snapshot);
  }

  @Override
  public void close() {
    store.release(this);
  }
}
