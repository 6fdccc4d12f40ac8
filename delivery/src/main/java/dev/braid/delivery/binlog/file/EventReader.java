package dev.braid.delivery.binlog.file;

import dev.braid.delivery.binlog.event.Event;
import dev.braid.delivery.binlog.event.EventType;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.zip.CRC32;

/**
 * Goes through the events of one file and checks them, in the same small memory whatever their
 * size. Not thread-safe.
 */
public final class EventReader implements Closeable {
  private static final int WINDOW_BYTES = 64 << 10;

  /** Not a channel, which an interrupt would close. */
  private final RandomAccessFile file;

  private final byte[] window = new byte[WINDOW_BYTES];
  private final CRC32 crc = new CRC32();
  private long windowStart;
  private long windowEnd;
  private long limit;
  private long start;
  private long end;

  EventReader(Path path) throws IOException {
    file = new RandomAccessFile(path.toFile(), "r");
    seek(Place.FIRST_EVENT);
  }

  public long size() throws IOException {
    return file.length();
  }

  /** Has the next event be the one at an offset. */
  public void seek(long offset) {
    start = offset;
    end = offset;
  }

  /** Where the next event begins. */
  public long end() {
    return end;
  }

  /**
   * Moves to the next event if it is whole and sound. No byte from the limit on is read, as it may
   * yet change.
   */
  public boolean next(long upTo) throws IOException {
    limit = Math.min(upTo, end + Integer.MAX_VALUE);
    if (limit - end < Event.HEADER_BYTES) {
      return false;
    }
    long following =
        end + Integer.toUnsignedLong(read(end, Event.HEADER_BYTES).getInt(Event.LENGTH_OFFSET));
    long checked = following - Event.CHECKSUM_BYTES;
    if (checked < end + Event.HEADER_BYTES || following > limit) {
      return false;
    }
    crc.reset();
    for (long at = end; at < checked; at += WINDOW_BYTES) {
      crc.update(read(at, checked - at));
    }
    if (read(checked, Event.CHECKSUM_BYTES).getInt(0) != (int) crc.getValue()) {
      return false;
    }
    start = end;
    end = following;
    return true;
  }

  public int length() {
    return (int) (end - start);
  }

  public boolean is(EventType type) throws IOException {
    return head().get(Event.TYPE_OFFSET) == type.code();
  }

  public long seconds() throws IOException {
    return Integer.toUnsignedLong(head().getInt(0));
  }

  /** The event, or as much of it as is read at once. */
  ByteBuffer head() throws IOException {
    return read(start, end - start);
  }

  public void copyTo(OutputStream out) throws IOException {
    for (long at = start; at < end; at += WINDOW_BYTES) {
      ByteBuffer part = read(at, end - at);
      out.write(window, (int) (at - windowStart), part.remaining());
    }
  }

  /** So many bytes, or a window full. They are valid until the next read. */
  private ByteBuffer read(long offset, long wanted) throws IOException {
    int length = (int) Math.min(wanted, WINDOW_BYTES);
    if (offset < windowStart || offset + length > windowEnd) {
      windowStart = offset;
      windowEnd = Math.min(offset + WINDOW_BYTES, limit);
      file.seek(offset);
      file.readFully(window, 0, (int) (windowEnd - offset));
    }
    return ByteBuffer.wrap(window)
        .slice((int) (offset - windowStart), length)
        .order(ByteOrder.LITTLE_ENDIAN);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
