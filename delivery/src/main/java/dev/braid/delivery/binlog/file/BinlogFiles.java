package dev.braid.delivery.binlog.file;

import com.google.common.collect.Lists;
import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.lineage.Restore;
import dev.braid.core.time.Hlc;
import dev.braid.delivery.binlog.event.Groups;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A binlog's directory. All before its tip is on disk, is made of whole groups and never changes;
 * clients get nothing else. One thread writes, and any may read.
 */
public final class BinlogFiles implements Closeable {
  private static final Instant NUMBERING_EPOCH = Instant.parse("2025-01-01T00:00:00Z");
  private static final int LAST_FIRST_FILE = 900_000_000;

  private final Path directory;
  private final Claim claim;
  private Anchor anchor;
  private @Nullable Tip tip;

  private BinlogFiles(Path directory, Claim claim) throws IOException {
    this.directory = directory;
    this.claim = claim;
    Anchor stored = Anchor.load(directory);
    if (stored == null && !numbers(directory).isEmpty()) {
      throw new BraidException(
          "The directory "
              + directory
              + " has binlog files that Braid has no record of. Move them away, or name another directory.");
    }
    anchor = stored == null ? Anchor.notBegun(1) : stored;
    tip = recover();
  }

  /**
   * Takes a directory, which need not exist, and finds its tip. No file is changed.
   *
   * @throws BraidException if it is in use or damaged
   */
  public static BinlogFiles open(Path directory) throws IOException {
    Claim claim = Claim.tryOn(Files.createDirectories(directory));
    if (claim == null) {
      throw new BraidException(
          "Another binlog is being written in "
              + directory
              + ". A directory has one, which any number of clients can read; relay a further stream into a directory of its own.");
    }
    try {
      return new BinlogFiles(directory, claim);
    } catch (IOException | RuntimeException e) {
      claim.close();
      throw e;
    }
  }

  /**
   * Removes a directory's binlog if it is that of these streams. The next goes on with the
   * numbering, so that no client takes it for this one.
   */
  public static void discard(Path directory, Position streams) throws IOException {
    try (Claim claim = Files.isDirectory(directory) ? Claim.tryOn(directory) : null) {
      Anchor anchor = claim == null ? null : Anchor.load(directory);
      if (anchor == null || (anchor.position() != null && !areSame(anchor.position(), streams))) {
        return;
      }
      Anchor.notBegun(anchor.place().file() + (anchor.position() == null ? 0 : 1)).save(directory);
      delete(directory, file -> true);
    }
  }

  private static boolean areSame(Position left, Position right) {
    return Lists.transform(left.parts(), Position.Part::identity)
        .equals(Lists.transform(right.parts(), Position.Part::identity));
  }

  /** Refuses the streams of a position unless it is their binlog, or nobody's yet. */
  public void requireFor(Position streams) {
    Tip end = tip();
    Restore restore = Restore.latest(streams.parts().get(0).identity());
    if (end == null && restore != null) {
      // Nothing says how far the binlog before the restore had come, but not to a file a second.
      long seconds = NUMBERING_EPOCH.until(restore.restored().toInstant(), ChronoUnit.SECONDS);
      anchor =
          Anchor.notBegun(
              (int) Math.max(anchor.place().file(), Math.min(seconds, LAST_FIRST_FILE)));
    }
    if (end != null && !areSame(end.position(), streams)) {
      throw new BraidException(
          "The directory "
              + directory
              + " has the binlog of another stream, "
              + end.position().parts().stream()
                  .map(part -> part.stream().toString())
                  .collect(Collectors.joining(", "))
              + ", or of one that was dropped or restored from a backup. Move the directory away to begin a new binlog.");
    }
  }

  private @Nullable Tip recover() throws IOException {
    Position position = anchor.position();
    if (position == null) {
      return null;
    }
    Place place = anchor.place();
    Path path = path(place.file());
    if (!Files.exists(path) || Files.size(path) < place.offset()) {
      throw new BraidException(
          "The binlog's "
              + path
              + " is missing or has lost its beginning. Restore it, or move the directory away to begin a new binlog.");
    }
    long whole = place.offset();
    Hlc last = position.timestamp();
    try (EventReader events = read(place.file());
        RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      // What a process wrote before it was killed may not be on disk yet.
      file.getFD().sync();
      events.seek(whole);
      for (long size = events.size(); events.next(size); ) {
        Hlc ended = Groups.endedBy(events.head());
        if (ended != null) {
          whole = events.end();
          last = ended;
        }
      }
    }
    return new Tip(new Place(place.file(), whole), position.after(last));
  }

  /** Null until the binlog has begun. */
  public synchronized @Nullable Tip tip() {
    return tip;
  }

  /** Waits, for so long at most, until the tip is at another place than a known one. */
  public synchronized @Nullable Place awaitEnd(@Nullable Place known, Duration wait)
      throws InterruptedException {
    long deadline = System.nanoTime() + wait.toNanos();
    for (long left = wait.toNanos();
        left > 0 && (tip == null || tip.place().equals(known));
        left = deadline - System.nanoTime()) {
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    return tip == null ? null : tip.place();
  }

  /** The files that there are, oldest first, also past the tip. */
  public List<Integer> numbers() throws IOException {
    return numbers(directory);
  }

  private static List<Integer> numbers(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files
          .flatMap(file -> Stream.ofNullable(Place.numberOf(file.getFileName().toString())))
          .sorted()
          .toList();
    }
  }

  /**
   * Opens a file at its first event.
   *
   * @throws java.io.FileNotFoundException if it is gone
   */
  public EventReader read(int file) throws IOException {
    return new EventReader(path(file));
  }

  public long size(int file) throws IOException {
    return Files.size(path(file));
  }

  Path path(int file) {
    return directory.resolve(Place.nameOf(file));
  }

  /** When a file was begun, in seconds. The one before it ended then. */
  long begunAt(int file) throws IOException {
    try (EventReader events = read(file)) {
      if (!events.next(events.size())) {
        throw new BraidException(
            "The binlog's " + path(file) + " is damaged at its beginning. Restore it.");
      }
      return events.seconds();
    }
  }

  /**
   * Removes the files that a crash or a failure has left past the tip, and gives the place to write
   * at.
   */
  Place rewind() throws IOException {
    // A failed write may have stored a later one.
    anchor.save(directory);
    Tip end = tip();
    delete(directory, file -> end == null || file > end.place().file());
    return end == null ? anchor.place() : end.place();
  }

  /** Moves the tip to a point up to which the files are on disk. */
  void publish(Tip next) throws IOException {
    if (anchor.position() == null || anchor.place().file() != next.place().file()) {
      Anchor moved = new Anchor(next.place(), next.position());
      moved.save(directory);
      anchor = moved;
    }
    synchronized (this) {
      tip = next;
      notifyAll();
    }
  }

  /** Removes the files that ended at or before a second, oldest first. */
  public void purge(long second) throws IOException {
    List<Integer> files = numbers();
    for (int i = 1;
        i < files.size()
            && files.get(i) <= anchor.place().file()
            && begunAt(files.get(i)) <= second;
        i++) {
      Files.deleteIfExists(path(files.get(i - 1)));
    }
  }

  private static void delete(Path directory, IntPredicate which) throws IOException {
    for (int file : numbers(directory)) {
      if (which.test(file)) {
        Files.delete(directory.resolve(Place.nameOf(file)));
      }
    }
  }

  @Override
  public void close() throws IOException {
    claim.close();
  }
}
