package dev.braid.engine.storage;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;

/**
 * Takes each write through the journal, if there is one, and into RocksDB. The last two writes may
 * still be {@link Pending} when they have returned. A read that needs one applies it first, so none
 * can tell.
 */
final class Writer implements Closeable {
  private static final System.Logger LOG = System.getLogger(Writer.class.getName());

  /** A little more than RocksDB takes between two flushes. */
  private static final long JOURNAL_FILE_BYTES = 64 << 20;

  private final Tables tables;
  private final Executor background;
  private final @Nullable Journal journal;

  /** The last writes, oldest first. All before them are applied. */
  private volatile List<Pending> recent = List.of();

  private long flushAskedFor;

  /** With a directory, it first recovers what the journal there holds. */
  Writer(Tables tables, @Nullable Path directory, Executor background)
      throws IOException, RocksDBException {
    this.tables = tables;
    this.background = background;
    this.journal =
        directory == null
            ? null
            : new Journal(directory, recover(directory, tables), JOURNAL_FILE_BYTES, this::keep);
  }

  private static long recover(Path directory, Tables tables) throws IOException, RocksDBException {
    try (WriteBatch contents = new WriteBatch()) {
      long reached =
          Journal.replay(
              directory,
              tables.lastFlushed(),
              (edits, ends) -> {
                for (Edit edit : edits.get()) {
                  tables.stage(edit, contents);
                }
                if (ends) {
                  tables.write(contents);
                  contents.clear();
                }
              });
      tables.flush();
      return reached;
    }
  }

  private boolean keep(long number) throws RocksDBException {
    boolean flushed = tables.lastFlushed() >= number;
    if (!flushed && flushAskedFor < number) {
      catchUp();
      if (tables.beginFlush()) {
        flushAskedFor = number;
      }
    }
    return flushed;
  }

  /** See {@link Store#write}. */
  synchronized boolean write(Consumer<Batch> fill) throws RocksDBException {
    if (journal != null) {
      journal.begin();
    }
    Pending write = new Pending(tables);
    List<Pending> next;
    boolean elsewhere;

    try {
      Batch batch = new Batch(edits -> overflow(edits, write));
      fill.accept(batch);
      if (batch.isEmpty()) {
        write.discard();
        return false;
      }
      List<Edit> rest = batch.rest();
      if (journal != null) {
        rest.add(Tables.numbering(journal.last() + 1));
      }
      elsewhere = write.complete(rest);
      next = makeRoom(write);
      if (journal != null) {
        journal.finish(rest);
      }
    } catch (RocksDBException | RuntimeException | Error e) {
      write.discard();
      throw e;
    }
    recent = next;
    hurry(elsewhere);
    return true;
  }

  /** Gives what {@link #recent} will be with one more write. */
  private List<Pending> makeRoom(Pending write) throws RocksDBException {
    if (recent.size() > 1) {
      recent.get(0).apply();
    }
    Pending last = recent.isEmpty() ? null : recent.get(recent.size() - 1);
    if (last != null && !last.isOver()) {
      return List.of(last, write);
    }
    // Reads fail for as long as RocksDB refuses a write that is durable, so it is asked first.
    tables.requireWritable();
    return List.of(write);
  }

  private void overflow(List<Edit> edits, Pending write) {
    if (journal != null) {
      journal.append(edits);
    }
    try {
      write.stage(edits);
    } catch (RocksDBException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The write has been made, whatever happens here. */
  private void hurry(boolean elsewhere) {
    try {
      if (elsewhere) {
        background.execute(() -> hurry(false));
      } else {
        catchUp();
      }
    } catch (RocksDBException | OutOfMemoryError e) {
      LOG.log(System.Logger.Level.DEBUG, "A write is left for the next call that needs it.", e);
    }
  }

  /** Returns when RocksDB has all writes that have returned. */
  void catchUp() throws RocksDBException {
    for (Pending write : recent) {
      write.apply();
    }
  }

  /** As {@link #catchUp()}, for one key. */
  void catchUp(byte[] key) throws RocksDBException {
    for (Pending write : recent) {
      if (write.mayChange(key)) {
        catchUp();
        return;
      }
    }
  }

  /** Has RocksDB's files take over all that the journal holds. */
  synchronized void settle() throws RocksDBException {
    if (journal != null) {
      catchUp();
      tables.flush();
      journal.erase();
    }
  }

  @Override
  public void close() throws IOException {
    recent.forEach(Pending::discard);
    if (journal != null) {
      journal.close();
    }
  }
}
