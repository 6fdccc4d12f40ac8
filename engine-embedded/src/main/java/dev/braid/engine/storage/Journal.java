package dev.braid.engine.storage;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;

/**
 * The writes that RocksDB's files may not have yet, in two {@link JournalFile}s that take turns. A
 * write is durable once it is here. It is for one thread at a time.
 */
final class Journal implements AutoCloseable {

  /**
   * Writes stop short of a full disk. The journal's own files may have room, but RocksDB refuses
   * writes once a flush has failed, and nothing can be read until it has taken all that are
   * durable.
   */
  private static final long SPARE_BYTES = 16 << 20;

  private static final List<String> NAMES = List.of("JOURNAL-A", "JOURNAL-B");

  /** Takes the frames of writes in order. The last write may lack its end. */
  interface Replay {
    void frame(Supplier<List<Edit>> edits, boolean endsWrite) throws RocksDBException;
  }

  interface Keeper {
    /** Whether RocksDB's files have a write. If not, they soon will. */
    boolean keep(long number) throws RocksDBException;
  }

  private interface FileWork {
    void run() throws IOException;
  }

  private final Path directory;
  private final long fileBytes;
  private final Keeper keeper;
  private final Receipt receipt;
  private final @Nullable JournalFile[] files = new JournalFile[NAMES.size()];
  private int turn;

  /** The last write of the file that is not in use. */
  private long leftAt;

  private long last;

  /** Starts an empty one. RocksDB's files must have all writes, up to this last one. */
  Journal(Path directory, long last, long fileBytes, Keeper keeper) throws IOException {
    this.directory = directory;
    this.last = last;
    this.fileBytes = fileBytes;
    this.keeper = keeper;
    erase();
    receipt = new Receipt(directory, last);
  }

  /**
   * Goes through the writes that follow one, for as long as they are in a row.
   *
   * @return the number of the last whole one
   */
  static long replay(Path directory, long after, Replay replay)
      throws IOException, RocksDBException {
    try (JournalScan one = new JournalScan(directory.resolve(NAMES.get(0)));
        JournalScan other = new JournalScan(directory.resolve(NAMES.get(1)))) {
      JournalScan older = one.first < other.first ? one : other;
      JournalScan newer = one.first < other.first ? other : one;
      // A write that failed in the older file may have been made anew in the newer.
      return replay(newer, Long.MAX_VALUE, replay(older, newer.first, after, replay), replay);
    }
  }

  private static long replay(JournalScan scan, long before, long after, Replay replay)
      throws IOException, RocksDBException {
    long reached = after;
    for (long number = scan.first; number <= reached + 1 && number < before && scan.next(); ) {
      if (number > after) {
        replay.frame(scan::edits, scan.isLast());
      }
      if (scan.isLast()) {
        reached = Math.max(reached, number++);
      }
    }
    return reached;
  }

  /** The number of the last write that is durable. */
  long last() {
    return last;
  }

  /** Gets ready for the next write. A file grows for as long as the other is still needed. */
  void begin() throws RocksDBException {
    JournalFile file = files[turn];
    if (file == null) {
      return;
    }
    file.rewind();
    if (file.size() >= fileBytes && keeper.keep(leftAt)) {
      JournalFile other = files[1 - turn];
      if (other != null) {
        onDisk(() -> other.restart(fileBytes + fileBytes / 16));
      }
      turn = 1 - turn;
      leftAt = last;
    }
  }

  /** Adds some edits of the write. After a failure, they can be added again. */
  void append(List<Edit> edits) {
    onDisk(() -> file().append(last + 1, edits, false));
  }

  /** Adds the last edits, and returns when the write is on disk. */
  void finish(List<Edit> edits) {
    if (isFull()) {
      throw Failures.ofDisk(
          true, new IOException("it has less than " + (SPARE_BYTES >> 20) + " MB free"));
    }
    onDisk(() -> file().append(last + 1, edits, true));
    receipt.note(++last);
  }

  /** A file system that does not tell its size is never full. */
  private boolean isFull() {
    File disk = directory.toFile();
    return disk.getUsableSpace() < SPARE_BYTES && disk.getTotalSpace() > 0;
  }

  private JournalFile file() throws IOException {
    JournalFile file = files[turn];
    if (file == null) {
      file = new JournalFile(directory.resolve(NAMES.get(turn)));
      files[turn] = file;
    }
    return file;
  }

  /** Deletes the files, once RocksDB's have all writes. */
  void erase() {
    onDisk(
        () -> {
          closeFiles();
          for (String name : NAMES) {
            Files.deleteIfExists(directory.resolve(name));
          }
        });
  }

  private void onDisk(FileWork work) {
    try {
      work.run();
    } catch (IOException e) {
      throw Failures.ofDisk(isFull(), e);
    }
  }

  private void closeFiles() throws IOException {
    try (JournalFile unusedOne = files[0];
        JournalFile unusedOther = files[1]) {
      Arrays.fill(files, null);
    }
  }

  @Override
  public void close() throws IOException {
    try (receipt) {
      closeFiles();
    }
  }
}
