package dev.braid.engine.storage;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import java.io.Closeable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.FlushOptions;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * RocksDB, with no log of its own. It flushes all families together, and each write holds its own
 * number, so its files always have the writes up to some number and nothing of any later one.
 */
final class Tables implements Closeable {
  private static final byte[] LAST_WRITE = Layout.meta(Layout.DATABASE, Layout.Section.LAST_WRITE);

  private static final long PAUSE_NANOS = 1_000_000;

  final RocksDB rocks;

  private final List<ColumnFamilyHandle> handles = new ArrayList<>();
  private final WriteOptions writes;
  private final ReadOptions filesOnly;
  private final WriteBatch nothing = new WriteBatch();

  Tables(String path, Tuning tuning, boolean create) throws RocksDBException {
    writes = tuning.writes();
    filesOnly = tuning.filesOnly();
    rocks = RocksDB.open(tuning.database(create), path, tuning.families(), handles);
  }

  /** As {@link #lastFlushed}, but it changes no file, which opening to write does. */
  static long lastFlushed(Path path, Tuning tuning) throws RocksDBException {
    List<ColumnFamilyHandle> opened = new ArrayList<>();
    try (RocksDB rocks =
        RocksDB.openReadOnly(
            tuning.database(false), path.toString(), tuning.families().subList(0, 1), opened)) {
      opened.forEach(ColumnFamilyHandle::close);
      return number(rocks.get(LAST_WRITE));
    }
  }

  /** The number of the last write that the files have. */
  long lastFlushed() throws RocksDBException {
    return number(rocks.get(filesOnly, LAST_WRITE));
  }

  private static long number(byte @Nullable [] record) {
    return record == null ? 0 : Longs.fromByteArray(record);
  }

  /** The edit that gives a write its number. */
  static Edit numbering(long number) {
    return new Edit(Edit.Kind.PUT, Family.META, LAST_WRITE, Longs.toByteArray(number));
  }

  ColumnFamilyHandle handle(Family family) {
    return handles.get(family.code);
  }

  void stage(Edit edit, WriteBatch contents) throws RocksDBException {
    ColumnFamilyHandle family = handle(edit.family());
    switch (edit.kind()) {
      case PUT -> contents.put(family, edit.key(), edit.value());
      case DELETE -> contents.delete(family, edit.key());
      case DELETE_PREFIX ->
          contents.deleteRange(family, edit.key(), requireNonNull(Keys.afterPrefix(edit.key())));
      case SAVE -> contents.setSavePoint();
      case ROLL_BACK -> contents.rollbackToSavePoint();
    }
  }

  void write(WriteBatch contents) throws RocksDBException {
    rocks.write(writes, contents);
  }

  /** Fails after a failed flush, until RocksDB has recovered, and waits while it is behind. */
  void requireWritable() throws RocksDBException {
    write(nothing);
  }

  /**
   * Returns when the files have all writes so far. RocksDB's own wait can end early while an
   * earlier flush is under way, so the files are asked.
   */
  void flush() throws RocksDBException {
    long last = number(rocks.get(LAST_WRITE));
    for (flush(true); lastFlushed() < last; flush(true)) {
      LockSupport.parkNanos(PAUSE_NANOS);
    }
  }

  /** Says whether one has begun, which it does not while RocksDB holds writes back. */
  boolean beginFlush() throws RocksDBException {
    try {
      flush(false);
      return true;
    } catch (RocksDBException e) {
      if (Failures.has(e, Status.Code.TryAgain)) {
        return false;
      }
      throw e;
    }
  }

  private void flush(boolean wait) throws RocksDBException {
    try (FlushOptions options = new FlushOptions().setAllowWriteStall(true).setWaitForFlush(wait)) {
      rocks.flush(options, handles);
    }
  }

  @Override
  public void close() {
    handles.forEach(ColumnFamilyHandle::close);
    rocks.close();
    nothing.close();
  }
}
