package dev.braid.delivery.binlog.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.braid.core.bytes.ByteSink;

/** The numbers and texts that MySQL's events and packets are made of. */
public final class MysqlBytes {
  private MysqlBytes() {}

  /** The low bytes of a number, least significant first. */
  public static void putInt(long value, int width, ByteSink out) {
    out.putFixed(Long.reverseBytes(value) >>> (Long.SIZE - Byte.SIZE * width), width);
  }

  /** A length-encoded number. */
  public static void putPacked(int value, ByteSink out) {
    if (value < 0xFB) {
      out.put(value);
    } else if (value < 1 << 16) {
      out.put(0xFC);
      putInt(value, 2, out);
    } else {
      out.put(0xFE);
      putInt(value, 8, out);
    }
  }

  /** Bytes after their length-encoded count. */
  public static void putPacked(byte[] bytes, ByteSink out) {
    putPacked(bytes.length, out);
    out.put(bytes);
  }

  public static void putTerminated(String text, ByteSink out) {
    out.put(text.getBytes(UTF_8));
    out.put(0);
  }
}
