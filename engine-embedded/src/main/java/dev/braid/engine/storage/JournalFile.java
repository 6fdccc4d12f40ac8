package dev.braid.engine.storage;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import dev.braid.core.bytes.ByteSink;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

/**
 * One file of the {@link Journal}: a header, and then writes that are numbered in a row. It is
 * written over from its start again and again, as a sync costs half as much when a file's size
 * stays the same.
 *
 * <pre>
 * frame    length (4 bytes, negated in a write's last frame), its checksum (4), that of the edits (4), edits
 * header   a frame with the number of the first write (8), and a random salt (8)
 * write    frames of edits
 * </pre>
 *
 * <p>Each checksum covers the one before it. So what is left of an earlier use or of a failed write
 * does not pass for a write, even if a row was made to look like one.
 */
final class JournalFile implements AutoCloseable {
  static final int FRAME_HEAD = 3 * Integer.BYTES;

  private static final int MOST_ZEROS = 1 << 20;

  /** The point after a frame. */
  private record End(long offset, int checksum) {}

  /** Not a plain channel, which an interrupted writer would close. */
  private final RandomAccessFile file;

  /** It alone can sync the data without the file's times, and ignores interrupts too. */
  private final AsynchronousFileChannel syncer;

  private ByteSink frame = new ByteSink(0);
  private long length;
  private End synced = new End(0, 0);
  private End written = synced;

  JournalFile(Path path) throws IOException {
    file = new RandomAccessFile(path.toFile(), "rw");
    try {
      Directory.sync(requireNonNull(path.getParent()));
      syncer = AsynchronousFileChannel.open(path, StandardOpenOption.WRITE);
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  /** The bytes of its present use. */
  long size() {
    return synced.offset;
  }

  /** Gives up all that it holds, and the space beyond a length. */
  void restart(long most) throws IOException {
    if (length > most) {
      file.setLength(most);
      length = most;
    }
    synced = new End(0, 0);
    rewind();
  }

  /** Has the next write replace one that was not finished. */
  void rewind() {
    written = synced;
  }

  /** Adds a frame to a write. With the last, it returns when the write is on disk. */
  void append(long number, List<Edit> edits, boolean last) throws IOException {
    if (written.offset == 0) {
      writeFrame(
          true,
          header -> {
            header.putFixed(number, Long.BYTES);
            header.putFixed(ThreadLocalRandom.current().nextLong(), Long.BYTES);
          });
    }
    writeFrame(last, out -> edits.forEach(edit -> edit.writeTo(out)));
    if (last) {
      growAhead();
      syncer.force(false);
      synced = written;
    }
  }

  /** Adds zeros after a write that has made the file longer, for the next ones to go over. */
  private void growAhead() throws IOException {
    if (written.offset > length) {
      int zeros = (int) Math.min(written.offset, MOST_ZEROS);
      file.write(new byte[zeros]);
      length = written.offset + zeros;
    }
  }

  private void writeFrame(boolean last, Consumer<ByteSink> body) throws IOException {
    ByteSink out = frame;
    out.truncate(0);
    out.putFixed(0, FRAME_HEAD);
    body.accept(out);
    if (out.size() > 2 * Batch.PIECE_BYTES) {
      frame = new ByteSink(0);
    }
    int signedLength = last ? FRAME_HEAD - out.size() : out.size() - FRAME_HEAD;
    int ofLength = checksum(written.checksum, signedLength);
    int checksum = checksum(ofLength, out.array(), FRAME_HEAD, out.size());
    ByteBuffer.wrap(out.array()).putInt(signedLength).putInt(ofLength).putInt(checksum);
    file.seek(written.offset);
    file.write(out.array(), 0, out.size());
    written = new End(written.offset + out.size(), checksum);
  }

  static int checksum(int previous, int length) {
    return checksum(previous, Ints.toByteArray(length), 0, Integer.BYTES);
  }

  static int checksum(int previous, byte[] bytes, int from, int to) {
    CRC32C checksum = new CRC32C();
    checksum.update(Ints.toByteArray(previous));
    checksum.update(bytes, from, to - from);
    return (int) checksum.getValue();
  }

  @Override
  public void close() throws IOException {
    try (file) {
      syncer.close();
    }
  }
}
