package dev.braid.engine.storage;

import static java.util.Objects.requireNonNull;

import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;

/** The contents of one atomic write. It is valid only inside {@link Store#write}. */
public final class Batch {
  private interface Edit {
    void apply() throws RocksDBException;
  }

  private final Store store;
  private final WriteBatch contents;

  Batch(Store store, WriteBatch contents) {
    this.store = store;
    this.contents = contents;
  }

  public void put(Family family, byte[] key, byte[] value) {
    edit(() -> contents.put(store.handle(family), key, value));
  }

  public void delete(Family family, byte[] key) {
    edit(() -> contents.delete(store.handle(family), key));
  }

  public void deletePrefix(Family family, byte[] prefix) {
    edit(
        () ->
            contents.deleteRange(
                store.handle(family), prefix, requireNonNull(Keys.afterPrefix(prefix))));
  }

  /** Runs some edits. If they throw, the batch is as it was before them. */
  public void allOrNothing(Runnable edits) {
    contents.setSavePoint();
    try {
      edits.run();
    } catch (RuntimeException e) {
      edit(contents::rollbackToSavePoint);
      throw e;
    }
  }

  public boolean isEmpty() {
    return contents.count() == 0;
  }

  private static void edit(Edit edit) {
    try {
      edit.apply();
    } catch (RocksDBException e) {
      throw Store.failure(e);
    }
  }
}
