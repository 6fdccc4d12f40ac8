package dev.braid.delivery.binlog.event;

import static dev.braid.delivery.binlog.event.MysqlBytes.putInt;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.braid.core.bytes.ByteSink;
import dev.braid.core.time.Hlc;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.zip.CRC32;

/**
 * An event in the making. Not thread-safe.
 *
 * <pre>
 * seconds 4, type 1, server id 4, length 4, position of the next event 4, flags 2, body, CRC-32 4
 * </pre>
 */
public final class Event {
  public static final int TYPE_OFFSET = 4;
  public static final int LENGTH_OFFSET = 9;
  public static final int HEADER_BYTES = 19;
  public static final int CHECKSUM_BYTES = 4;

  /** "BRID". A replica skips the events that have its own id, which is 1 unless it is set. */
  public static final int SERVER_ID = 0x42524944;

  public static final String SERVER_VERSION = "8.0.36-braid";

  private static final int ARTIFICIAL = 0x20;
  private static final int VERSION_BYTES = 50;
  private static final int CHECKSUM_CRC32 = 1;

  /** For each of the 41 event types of MySQL 8.0, the length of its body's fixed part. */
  private static final byte[] FIXED_LENGTHS = {
    0, 13, 0, 8, 0, 0, 0, 0, 4, 0, 4, 0, 0, 0, 98, 0, 4, 26, 8, 0, 0, 0, 8, 8, 8, 2, 0, 0, 0, 10,
    10, 10, 42, 42, 0, 18, 52, 0, 10, 40, 0
  };

  final ByteSink bytes = new ByteSink(256);

  Event(EventType type, long seconds, int flags) {
    putInt(seconds, 4, bytes);
    bytes.put(type.code());
    putInt(SERVER_ID, 4, bytes);
    putInt(0, 8, bytes);
    putInt(flags, 2, bytes);
  }

  public static long seconds(Hlc timestamp) {
    return timestamp.epochMilli() / 1000;
  }

  /** Its time of creation is 0, as any other tells a replica that the source has restarted. */
  public static Event formatDescription(long seconds) {
    Event event = new Event(EventType.FORMAT_DESCRIPTION, seconds, 0);
    putInt(4, 2, event.bytes);
    event.bytes.put(Arrays.copyOf(SERVER_VERSION.getBytes(UTF_8), VERSION_BYTES));
    putInt(0, 4, event.bytes);
    event.bytes.put(HEADER_BYTES);
    event.bytes.put(FIXED_LENGTHS);
    event.bytes.put(CHECKSUM_CRC32);
    return event;
  }

  /** The last event of a file. */
  public static Event rotate(long seconds, String file, long position) {
    return rotate(new Event(EventType.ROTATE, seconds, 0), file, position);
  }

  /** Tells a client where the events that follow are from. It is in no file. */
  public static Event artificialRotate(String file, long position) {
    return rotate(new Event(EventType.ROTATE, 0, ARTIFICIAL), file, position);
  }

  private static Event rotate(Event event, String file, long position) {
    putInt(position, 8, event.bytes);
    event.bytes.put(file.getBytes(UTF_8));
    return event;
  }

  public static Event heartbeat(String file) {
    Event event = new Event(EventType.HEARTBEAT, 0, 0);
    event.bytes.put(file.getBytes(UTF_8));
    return event;
  }

  /** With its checksum. */
  public int length() {
    return bytes.size() + CHECKSUM_BYTES;
  }

  /** Completes it and writes it out, after which it is not to be used. */
  public void writeTo(OutputStream out, long nextPosition, boolean checksum) throws IOException {
    int size = bytes.size();
    bytes.truncate(LENGTH_OFFSET);
    putInt(checksum ? size + CHECKSUM_BYTES : size, 4, bytes);
    putInt(nextPosition, 4, bytes);
    bytes.truncate(size);
    if (checksum) {
      CRC32 crc = new CRC32();
      crc.update(bytes.array(), 0, size);
      putInt(crc.getValue(), CHECKSUM_BYTES, bytes);
    }
    out.write(bytes.array(), 0, bytes.size());
  }
}
