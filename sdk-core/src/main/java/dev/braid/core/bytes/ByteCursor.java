package dev.braid.core.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Objects;

/** Reads what a {@link ByteSink} wrote. Not thread-safe. */
public final class ByteCursor {
  private final byte[] bytes;
  private int position;

  public ByteCursor(byte[] bytes, int position) {
    this.bytes = bytes;
    this.position = position;
  }

  /** A signed number that fills {@code length} bytes. */
  public static long signed(byte[] bytes, int offset, int length) {
    long value = bytes[offset];
    for (int i = 1; i < length; i++) {
      value = value << 8 | (bytes[offset + i] & 0xFF);
    }
    return value;
  }

  public byte[] array() {
    return bytes;
  }

  public int position() {
    return position;
  }

  /** It refuses to pass the end, so a length that has been skipped is safe to allocate. */
  public void skip(int length) {
    position = Objects.checkFromIndexSize(position, length, bytes.length) + length;
  }

  public int unsignedByte() {
    return bytes[position++] & 0xFF;
  }

  public long fixed(int width) {
    position += width;
    return signed(bytes, position - width, width);
  }

  public long varint() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes[position++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  /** A varint that is a length or a count. */
  public int count() {
    return Math.toIntExact(varint());
  }

  /** Some bytes, after their {@link #count}. */
  public byte[] bytes() {
    int length = count();
    skip(length);
    return Arrays.copyOfRange(bytes, position - length, position);
  }

  public String text() {
    int length = count();
    position += length;
    return new String(bytes, position - length, length, UTF_8);
  }
}
