package dev.braid.engine.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.Token;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A file with the number of the last write. Without it, a journal that was cut short or altered
 * would pass for one that a crash has torn, and the database would open without some commits.
 *
 * <p>It is written after what it speaks of, and so needs no sync: it may be behind, but never
 * ahead.
 */
final class Receipt implements AutoCloseable {
  static final String NAME = "RECEIPT";

  private static final System.Logger LOG = System.getLogger(Receipt.class.getName());
  private static final Token TEXT = new Token("receipt", 2);

  /** Not a channel, which an interrupted writer would close. */
  private final RandomAccessFile file;

  Receipt(Path directory) throws IOException {
    file = new RandomAccessFile(directory.resolve(NAME).toFile(), "rw");
    file.setLength(0);
  }

  /** It is 0 if there is no receipt, or a loss of power has torn it. */
  static long read(Path directory) throws IOException {
    Path path = directory.resolve(NAME);
    try {
      return Files.exists(path)
          ? TEXT.read(new String(Files.readAllBytes(path), UTF_8), ByteCursor::varint)
          : 0;
    } catch (IllegalArgumentException torn) {
      return 0;
    }
  }

  /**
   * Notes a write that is on disk. Numbers rise, so each text covers the last. A receipt that is
   * behind only notices less, so its failure is not that of the write.
   */
  void note(long number) {
    try {
      file.seek(0);
      file.write(TEXT.write(out -> out.putVarint(number)).getBytes(UTF_8));
    } catch (IOException e) {
      LOG.log(System.Logger.Level.DEBUG, "The database's receipt was not written.", e);
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
