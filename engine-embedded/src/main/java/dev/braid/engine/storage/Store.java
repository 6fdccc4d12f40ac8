package dev.braid.engine.storage;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.FlushOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * A RocksDB database that is safe to close at any time. Every native call runs under a shared lock,
 * and closing takes it alone, so a late call gets an exception and never a freed handle.
 */
public final class Store implements AutoCloseable {
  /** Work with native objects. */
  interface Native<T extends @Nullable Object> {
    T call() throws RocksDBException;
  }

  private interface Note {
    void on(Receipt receipt) throws IOException, RocksDBException;
  }

  private static final System.Logger LOG = System.getLogger(Store.class.getName());

  private final Tuning tuning;
  private final @Nullable Directory directory;
  private final RocksDB rocks;
  private final Map<Family, ColumnFamilyHandle> handles = new EnumMap<>(Family.class);
  private final WriteOptions writes;
  private final CompactRangeOptions compactions;
  private final Set<View> views = ConcurrentHashMap.newKeySet();
  private final ReadWriteLock lock = new ReentrantReadWriteLock();
  private @Nullable Receipt receipt;
  private boolean closed;

  private Store(String path, @Nullable Directory directory, boolean create)
      throws RocksDBException, IOException {
    this.directory = directory;
    tuning = new Tuning(directory == null);
    List<ColumnFamilyHandle> opened = new ArrayList<>();
    try {
      if (directory != null) {
        requireComplete(Path.of(path), tuning);
      }
      rocks = RocksDB.open(tuning.database(create), path, tuning.families(), opened);
    } catch (RocksDBException | IOException | RuntimeException e) {
      tuning.close();
      throw e;
    }
    for (Family family : Family.values()) {
      handles.put(family, opened.remove(0));
    }
    writes = tuning.writes();
    compactions = tuning.compactions();
  }

  /** It only reads, since opening to write deletes the files that seem to be of no use. */
  private static void requireComplete(Path path, Tuning tuning)
      throws RocksDBException, IOException {
    Receipt.Contents written = Receipt.read(path);
    if (written == null) {
      return;
    }
    if (!written.fitsManifest(path)) {
      throw Directory.incomplete(path, "its MANIFEST was cut short or altered");
    }
    // Every log is read and counted, but only this family's writes are applied.
    List<ColumnFamilyHandle> opened = new ArrayList<>();
    try (RocksDB rocks =
        RocksDB.openReadOnly(
            tuning.database(false), path.toString(), tuning.families().subList(0, 1), opened)) {
      opened.forEach(ColumnFamilyHandle::close);
      if (rocks.getLatestSequenceNumber() < written.sequence()) {
        throw Directory.incomplete(
            path, "its last commits are missing, as a .log file was deleted, cut short or altered");
      }
    }
  }

  public static Store inMemory() {
    try {
      return new Store("/braid", null, true);
    } catch (RocksDBException e) {
      throw failure(e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Opens the database in a directory, and makes both if they are missing. */
  public static Store open(Path path) {
    AutoCloseable opened = () -> {};
    try {
      Directory directory = Directory.lock(path);
      opened = directory;
      boolean create = directory.isNew();
      Store store = new Store(path.toString(), directory, create);
      opened = store;
      if (create) {
        directory.markCreated();
      }
      store.receipt = new Receipt(path);
      store.noteFiles();
      return store;
    } catch (IOException | RocksDBException | EngineException e) {
      EngineException refusal =
          e instanceof EngineException own
              ? own
              : Directory.refusal(
                  path,
                  e instanceof RocksDBException rocks && isDamage(rocks)
                      ? "it is damaged: " + e.getMessage() + ". Restore it from a backup."
                      : e
                          + ". Check its permissions and the free space, or restore it from a backup if it is damaged.");
      try {
        opened.close();
      } catch (Exception second) {
        refusal.addSuppressed(second);
      }
      throw refusal;
    }
  }

  public byte @Nullable [] get(Family family, byte[] key) {
    return this.<byte @Nullable []>guarded(() -> rocks.get(handle(family), key));
  }

  /** The values of many keys in one native call, with null for a missing one. */
  public List<byte @Nullable []> getAll(Family family, List<byte[]> keys) {
    List<byte @Nullable []> values =
        guarded(() -> rocks.multiGetAsList(Collections.nCopies(keys.size(), handle(family)), keys));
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
          View view = new View(this, rocks);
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
    return guarded(
        () -> {
          try (WriteBatch contents = new WriteBatch()) {
            Batch batch = new Batch(this, contents);
            fill.accept(batch);
            if (batch.isEmpty()) {
              return false;
            }
            rocks.write(writes, contents);
            note(receipt -> receipt.note(rocks.getLatestSequenceNumber()));
            return true;
          }
        });
  }

  /** Brings the {@link Receipt} up to what RocksDB has done in the background. */
  public void noteFiles() {
    guarded(
        () -> {
          note(
              receipt -> {
                RocksDB.LiveFiles live = rocks.getLiveFiles(false);
                String manifest =
                    live.files.stream()
                        .filter(file -> file.contains("MANIFEST"))
                        .findAny()
                        .orElseThrow();
                receipt.note(rocks.getLatestSequenceNumber(), manifest, live.manifestFileSize);
              });
          return true;
        });
  }

  /** A receipt that is behind only notices less, so its failure is not that of a write. */
  private void note(Note note) {
    try {
      if (receipt != null) {
        note.on(receipt);
      }
    } catch (IOException | RocksDBException e) {
      LOG.log(System.Logger.Level.DEBUG, "The database's receipt was not written.", e);
    }
  }

  /** Copies the store as it is at one moment into a new directory. Reads and writes go on. */
  public void backUp(Path target) {
    guarded(
        () -> {
          try {
            Backup.write(rocks, target);
            return true;
          } catch (IOException e) {
            throw ErrorCode.STORAGE.exception(
                "No backup was made in "
                    + target
                    + ": "
                    + e
                    + ". Check its permissions and the free space.",
                e);
          }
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
          rocks.compactRange(handle(family), from, to, compactions);
          return true;
        });
  }

  /**
   * Moves what is only in the write-ahead log into table files, so that opening need not replay it.
   */
  public void settle() {
    if (directory != null) {
      guarded(
          () -> {
            try (FlushOptions options = new FlushOptions().setAllowWriteStall(true)) {
              rocks.flush(options, List.copyOf(handles.values()));
            }
            return true;
          });
      noteFiles();
    }
  }

  /** Makes {@link #reclaim} fail, now and from now on, so that closing need not wait for it. */
  public void stopReclaiming() {
    guarded(() -> compactions.setCanceled(true));
  }

  ColumnFamilyHandle handle(Family family) {
    return requireNonNull(handles.get(family));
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
      throw failure(e);
    } finally {
      lock.readLock().unlock();
    }
  }

  void release(View view) {
    lock.readLock().lock();
    try {
      if (views.remove(view)) {
        view.free();
      }
    } finally {
      lock.readLock().unlock();
    }
  }

  public static EngineException closedFailure() {
    return ErrorCode.CLOSED.exception("The database was closed or dropped. Open it again.");
  }

  static EngineException failure(RocksDBException cause) {
    if (isDamage(cause)) {
      return ErrorCode.DAMAGED.exception(
          "A file of the database is damaged: "
              + cause.getMessage()
              + ". Restore the database from a backup.",
          cause);
    }
    // RocksDB watches for space by itself. From any other failed write it recovers only by opening.
    Status status = cause.getStatus();
    return ErrorCode.STORAGE.exception(
        status != null && status.getSubCode() == Status.SubCode.NoSpace
            ? "The disk is full: "
                + cause.getMessage()
                + ". No commit is lost. Free 64 MB or more, and writes go on within seconds."
            : "The database's storage failed: "
                + cause.getMessage()
                + ". Check the disk and its quota. If writes still fail, close the database and open it again.",
        cause);
  }

  private static boolean isDamage(RocksDBException failure) {
    return failure.getStatus() != null && failure.getStatus().getCode() == Status.Code.Corruption;
  }

  @Override
  public void close() {
    lock.writeLock().lock();
    try {
      if (closed) {
        return;
      }
      closed = true;
      views.forEach(View::free);
      views.clear();
      handles.values().forEach(ColumnFamilyHandle::close);
      rocks.close();
      tuning.close();
      note(Receipt::close);
      if (directory != null) {
        directory.close();
      }
    } finally {
      lock.writeLock().unlock();
    }
  }
}
