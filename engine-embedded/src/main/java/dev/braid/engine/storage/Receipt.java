package dev.braid.engine.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.braid.core.bytes.Token;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A file that says how much RocksDB has put on disk. RocksDB takes a log or a MANIFEST that ends
 * early for one that a crash has torn, and opens without the commits that were there.
 *
 * <p>It is written after what it speaks of, and so needs no sync: it may be behind, but never
 * ahead.
 */
final class Receipt implements AutoCloseable {
  static final String NAME = "RECEIPT";

  private static final String MANIFEST = "MANIFEST-";
  private static final Token TEXT = new Token("receipt", 1);

  /** Each text is as long as any other, so that it replaces all of the last. */
  private static final int LENGTH = 80;

  /** RocksDB's last sequence number, and the number and the beginning of its MANIFEST. */
  record Contents(long sequence, long manifest, long manifestBytes, long manifestChecksum) {
    /** Whether the MANIFEST still begins so, unless a newer one has replaced it. */
    boolean fitsManifest(Path directory) throws IOException {
      Path file = manifestIn(directory, manifest);
      return !Files.exists(file)
          || (Files.size(file) >= manifestBytes
              && checksum(file, manifestBytes) == manifestChecksum);
    }
  }

  private final Path directory;

  /** Not a channel, which an interrupted writer would close. */
  private final RandomAccessFile file;

  private Contents contents = new Contents(0, 0, 0, 0);

  Receipt(Path directory) throws IOException {
    this.directory = directory;
    file = new RandomAccessFile(directory.resolve(NAME).toFile(), "rw");
  }

  /** Null if there is none, or a loss of power has torn it. */
  static @Nullable Contents read(Path directory) throws IOException {
    Path path = directory.resolve(NAME);
    try {
      return Files.exists(path)
          ? TEXT.read(
              new String(Files.readAllBytes(path), UTF_8),
              in -> new Contents(in.varint(), in.varint(), in.varint(), in.varint()))
          : null;
    } catch (IllegalArgumentException torn) {
      return null;
    }
  }

  /** Notes a write that is on disk. */
  synchronized void note(long sequence) throws IOException {
    write(
        new Contents(
            Math.max(sequence, contents.sequence),
            contents.manifest,
            contents.manifestBytes,
            contents.manifestChecksum));
  }

  /** Notes how much of a MANIFEST is on disk. With nothing new, it touches no disk. */
  synchronized void note(long sequence, String manifest, long bytes) throws IOException {
    long number =
        Long.parseLong(manifest.substring(manifest.indexOf(MANIFEST) + MANIFEST.length()));
    if (number != contents.manifest || bytes != contents.manifestBytes) {
      write(
          new Contents(
              Math.max(sequence, contents.sequence),
              number,
              bytes,
              checksum(manifestIn(directory, number), bytes)));
    }
  }

  private void write(Contents next) throws IOException {
    String text =
        TEXT.write(
            out -> {
              out.putVarint(next.sequence);
              out.putVarint(next.manifest);
              out.putVarint(next.manifestBytes);
              out.putVarint(next.manifestChecksum);
            });
    file.seek(0);
    file.write(com.google.common.base.Strings.padEnd(text, LENGTH, ' ').getBytes(UTF_8));
    contents = next;
  }

  private static Path manifestIn(Path directory, long number) {
    return directory.resolve(String.format(Locale.ROOT, "%s%06d", MANIFEST, number));
  }

  private static long checksum(Path file, long bytes) throws IOException {
    return com.google.common.io.Files.asByteSource(file.toFile())
        .slice(0, bytes)
        .hash(Hashing.crc32c())
        .padToLong();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
