package dev.braid.engine.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.Token;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A file with the number of the last write. Without it, a journal that was cut short or altered
 * would pass for one that a crash has torn, and the database would open without some commits.
 *
 * <p>It is written after what it speaks of, and so needs no sync: it may be behind, but never
 * ahead. Each text replaces the last within one sector, so no crash tears it.
 */
final class Receipt implements AutoCloseable {
  static final String NAME = "RECEIPT";

  private static final System.Logger LOG = System.getLogger(Receipt.class.getName());
  private static final int LENGTH = 32;
  private static final Token TEXT = new Token("receipt", 2);

  /** Not a channel, which an interrupted writer would close. */
  private final RandomAccessFile file;

  /** Returns when the disk has a first number. */
  Receipt(Path directory, long number) throws IOException {
    file = new RandomAccessFile(directory.resolve(NAME).toFile(), "rw");
    try {
      write(number);
      file.setLength(LENGTH);
      file.getFD().sync();
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  /** Null if it is missing or damaged. */
  static @Nullable Long read(Path directory) throws IOException {
    Path path = directory.resolve(NAME);
    try {
      return Files.exists(path)
          ? TEXT.read(new String(Files.readAllBytes(path), UTF_8), ByteCursor::varint)
          : null;
    } catch (IllegalArgumentException damaged) {
      return null;
    }
  }

  /**
   * Notes a write that is on disk. A receipt that is behind only notices less, so its failure is
   * not that of the write.
   */
  void note(long number) {
    try {
      write(number);
    } catch (IOException e) {
      LOG.log(System.Logger.Level.DEBUG, "The database's receipt was not written.", e);
    }
  }

  private void write(long number) throws IOException {
    file.seek(0);
    file.write(
        Strings.padEnd(TEXT.write(out -> out.putVarint(number)), LENGTH, ' ').getBytes(UTF_8));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
