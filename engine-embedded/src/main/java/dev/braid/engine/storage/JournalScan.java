package dev.braid.engine.storage;

import com.google.common.primitives.Longs;
import dev.braid.core.bytes.ByteCursor;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads the frames of a {@link JournalFile}, up to the first that is not sound. */
final class JournalScan implements AutoCloseable {

  /** The number of the file's first write, or past any if it has none. */
  final long first;

  private final DataInputStream in;
  private long left;
  private int checksum;
  private byte[] bytes = Edit.NOTHING;
  private boolean last;

  JournalScan(Path path) throws IOException {
    left = path.toFile().length();
    in =
        new DataInputStream(
            left == 0
                ? InputStream.nullInputStream()
                : new BufferedInputStream(new FileInputStream(path.toFile())));
    try {
      first = next() ? Longs.fromByteArray(bytes) : Long.MAX_VALUE;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  /** Moves to the next frame, and says whether there is one. */
  boolean next() throws IOException {
    left -= JournalFile.FRAME_HEAD;
    if (left < 0) {
      return false;
    }
    int length = in.readInt();
    int ofLength = in.readInt();
    int expected = in.readInt();
    left -= Math.abs(length);
    if (length == 0 || ofLength != JournalFile.checksum(checksum, length) || left < 0) {
      return false;
    }
    bytes = new byte[Math.abs(length)];
    in.readFully(bytes);
    last = length < 0;
    checksum = JournalFile.checksum(ofLength, bytes, 0, bytes.length);
    return checksum == expected;
  }

  /** Whether the frame ends a write. */
  boolean isLast() {
    return last;
  }

  List<Edit> edits() {
    List<Edit> edits = new ArrayList<>();
    for (ByteCursor rest = new ByteCursor(bytes, 0); rest.position() < bytes.length; ) {
      edits.add(Edit.read(rest));
    }
    return edits;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
