package dev.braid.engine.storage;

import static java.util.Objects.requireNonNull;

import com.google.common.io.Closer;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.RocksDBException;

/**
 * A RocksDB database that is safe to close at any time. Every native call runs under a shared lock,
 * and closing takes it alone, so a late call gets an exception and never a freed handle.
 */
public final class Store implements AutoCloseable {
  /** Work with native objects. */
  interface Native<T extends @Nullable Object> {
    T call() throws RocksDBException;
  }

  private static final Executor APPLIERS =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setNameFormat("braid-apply-%d").setDaemon(true).build());

  private final @Nullable Directory directory;

  /** All that it has opened. */
  private final Closer parts;

  private final Tables tables;
  private final Writer writer;
  private final CompactRangeOptions compactions;
  private final Set<View> views = ConcurrentHashMap.newKeySet();
  private final ReadWriteLock lock = new ReentrantReadWriteLock();
  private boolean closed;

  private Store(@Nullable Path path, Closer parts) throws RocksDBException, IOException {
    this.parts = parts;
    directory = path == null ? null : parts.register(Directory.lock(path));
    Tuning tuning = parts.register(new Tuning(path == null));
    boolean create = directory == null || directory.isNew();
    if (path != null && directory != null && !directory.isSalvaged()) {
      requireComplete(path, directory.isUpToDate(), tuning);
    }
    tables = parts.register(new Tables(path == null ? "/braid" : path.toString(), tuning, create));

    writer =
        parts.register(new Writer(tables, path, work -> APPLIERS.execute(() -> whileOpen(work))));
    if (directory != null) {
      directory.markFormat();
    }
    compactions = tuning.compactions();
  }

  /** It only reads, since opening to write deletes the files that seem to be of no use. */
  private static void requireComplete(Path path, boolean hasReceipt, Tuning tuning)
      throws RocksDBException, IOException {
    Long written = Receipt.read(path);
    if (written == null) {
      if (hasReceipt) {
        throw Directory.incomplete(
            path,
            "its file "
                + Receipt.NAME
                + " is missing or altered, so nothing shows whether it has all its commits");
      }
      return;
    }
    long found = Journal.replay(path, Tables.lastFlushed(path, tuning), (edits, ends) -> {});
    if (found < written) {
      throw Directory.incomplete(
          path,
          "its last commits are missing, as a JOURNAL or the MANIFEST was deleted, cut short or altered. Only the first "
              + found
              + " of its "
              + written
              + " writes are left");
    }
  }

  public static Store inMemory() {
    try {
      return new Store(null, Closer.create());
    } catch (RocksDBException e) {
      throw Failures.of(e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Opens the database in a directory, and makes both if they are missing. */
  public static Store open(Path path) {
    Closer parts = Closer.create();
    try {
      return new Store(path, parts);
    } catch (IOException | RocksDBException | RuntimeException | LinkageError e) {
      EngineException refusal = Failures.toOpen(path, e);
      try {
        parts.close();
      } catch (IOException second) {
        refusal.addSuppressed(second);
      }
      throw refusal;
    }
  }

  public byte @Nullable [] get(Family family, byte[] key) {
    return this.<byte @Nullable []>guarded(
        () -> {
          writer.catchUp(key);
          return tables.rocks.get(tables.handle(family), key);
        });
  }

  /** The values of many keys in one native call, with null for a missing one. */
  public List<byte @Nullable []> getAll(Family family, List<byte[]> keys) {
    List<byte @Nullable []> values =
        guarded(
            () -> {
              writer.catchUp();
              return tables.rocks.multiGetAsList(
                  Collections.nCopies(keys.size(), tables.handle(family)), keys);
            });
    // That call gives null also for a key that it failed to read. Asking again tells the two apart.
    for (int i = 0; i < keys.size(); i++) {
      if (values.get(i) == null) {
        values.set(i, get(family, keys.get(i)));
      }
    }
    return values;
  }

  /**
   * Gives the value of each record in {@link Family#META} that starts with a prefix, in key order.
   */
  public void readRecords(byte[] prefix, Consumer<ByteCursor> reader) {
    try (View view = view()) {
      Entries records = view.entries(Family.META, prefix, requireNonNull(Keys.afterPrefix(prefix)));
      for (boolean more = records.first(); more; more = records.next()) {
        reader.accept(new ByteCursor(records.value(), 0));
      }
    }
  }

  /** Everything as it is now, until the view is closed. */
  public View view() {
    return guarded(
        () -> {
          writer.catchUp();
          View view = new View(this, tables);
          views.add(view);
          return view;
        });
  }

  /**
   * Writes all that {@code fill} puts in a batch, or none of it. It is synced before anyone can
   * read it.
   *
   * @return false if the batch stayed empty
   */
  @CanIgnoreReturnValue
  public boolean write(Consumer<Batch> fill) {
    return guarded(() -> writer.write(fill));
  }

  /** Copies the store as it is at one moment into a new directory. Reads and writes go on. */
  public void backUp(Path target) {
    guarded(
        () -> {
          writer.catchUp();
          Backup.write(tables, target);
          return true;
        });
  }

  /** Whether it is a backup, until {@link #markRestored}. */
  public boolean isBackup() {
    return directory != null && directory.isBackup();
  }

  public void markRestored() {
    try {
      requireNonNull(directory).markRestored();
    } catch (IOException e) {
      throw ErrorCode.CANNOT_OPEN.exception(
          "The backup cannot be opened: " + e + ". Check its permissions.", e);
    }
  }

  /** Gives back the space of what was deleted between two keys. It can take long. */
  public void reclaim(Family family, byte[] from, byte[] to) {
    guarded(
        () -> {
          writer.catchUp();
          tables.rocks.compactRange(tables.handle(family), from, to, compactions);
          return true;
        });
  }

  /** Moves what is only in the journal into table files, so that opening need not replay it. */
  public void settle() {
    guarded(
        () -> {
          writer.settle();
          return true;
        });
  }

  /** Makes {@link #reclaim} fail, now and from now on, so that closing need not wait for it. */
  public void stopReclaiming() {
    guarded(() -> compactions.setCanceled(true));
  }

  @CanIgnoreReturnValue
  <T extends @Nullable Object> T guarded(Native<T> work) {
    lock.readLock().lock();
    try {
      if (closed) {
        throw closedFailure();
      }
      return work.call();
    } catch (RocksDBException e) {
      throw Failures.of(e);
    } finally {
      lock.readLock().unlock();
    }
  }

  private void whileOpen(Runnable work) {
    lock.readLock().lock();
    try {
      if (!closed) {
        work.run();
      }
    } finally {
      lock.readLock().unlock();
    }
  }

  void release(View view) {
    whileOpen(
        () -> {
          if (views.remove(view)) {
            view.free();
          }
        });
  }

  public static EngineException closedFailure() {
    return ErrorCode.CLOSED.exception("The database was closed or dropped. Open it again.");
  }

  @Override
  public void close() {
    lock.writeLock().lock();
    try {
      closed = true;
      views.forEach(View::free);
      views.clear();
      parts.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      lock.writeLock().unlock();
    }
  }
}
