package dev.braid.delivery.binlog.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.bytes.Token;
import dev.braid.core.wire.Wire;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/**
 * What a directory stores beside its binlog files: a point in the newest, from which the rest can
 * be found by reading on. Later files count for nothing.
 *
 * @param position null if the binlog has not begun. Then no file counts, and it will begin in the
 *     place's.
 */
record Anchor(Place place, @Nullable Position position) {
  private static final String NAME = "braid.state";
  private static final Token TEXT = new Token("binlog", 1);

  static Anchor notBegun(int file) {
    return new Anchor(new Place(file, 0), null);
  }

  /** Null if there is none. */
  static @Nullable Anchor load(Path directory) throws IOException {
    Path file = directory.resolve(NAME);
    try {
      return TEXT.read(
          new String(Files.readAllBytes(file), UTF_8),
          in ->
              new Anchor(
                  new Place(in.count(), in.varint()), Wire.optional(() -> Position.read(in), in)));
    } catch (NoSuchFileException e) {
      return null;
    } catch (IllegalArgumentException e) {
      throw new BraidException(
          "The binlog's "
              + file
              + " cannot be read: "
              + e.getMessage()
              + ". Restore it, or move the directory away to begin a new binlog.",
          e);
    }
  }

  /**
   * Replaces the stored one at once, and durably. So are the names of the files that were made
   * before.
   */
  void save(Path directory) throws IOException {
    String text =
        TEXT.write(
            out -> {
              out.putVarint(place.file());
              out.putVarint(place.offset());
              Wire.putOptional(position, begun -> begun.write(out), out);
            });
    Path draft = directory.resolve(NAME + ".new");
    Files.writeString(
        draft,
        text + "\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.TRUNCATE_EXISTING,
        StandardOpenOption.SYNC);
    sync(directory);
    Files.move(draft, directory.resolve(NAME), StandardCopyOption.ATOMIC_MOVE);
    sync(directory);
  }

  /** Windows cannot open a directory, and journals its names by itself. */
  private static void sync(Path directory) throws IOException {
    if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      try (FileChannel names = FileChannel.open(directory)) {
        names.force(true);
      }
    }
  }
}
