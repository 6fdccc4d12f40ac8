package dev.braid.core.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** A growing buffer that can be cleared and used again. Not thread-safe. */
public final class ByteSink {
  private static final byte[] HEX = "0123456789abcdef".getBytes(UTF_8);

  private byte[] bytes;
  private int size;

  public ByteSink(int capacity) {
    bytes = new byte[capacity];
  }

  public int size() {
    return size;
  }

  /** The backing array, valid up to {@link #size} and until the next write. */
  public byte[] array() {
    return bytes;
  }

  public byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  public void truncate(int newSize) {
    size = newSize;
  }

  public void put(int value) {
    reserve(1);
    bytes[size++] = (byte) value;
  }

  public void put(byte[] source) {
    put(source, 0, source.length);
  }

  public void put(byte[] source, int offset, int length) {
    reserve(length);
    System.arraycopy(source, offset, bytes, size, length);
    size += length;
  }

  /** The low {@code width} bytes of a number, most significant first. */
  public void putFixed(long value, int width) {
    reserve(width);
    for (int shift = 8 * (width - 1); shift >= 0; shift -= 8) {
      bytes[size++] = (byte) (value >> shift);
    }
  }

  /** A signed number in as few bytes as hold it. The reader must know the length. */
  public void putSigned(long value) {
    putFixed(value, (72 - Long.numberOfLeadingZeros(value < 0 ? ~value : value)) / 8);
  }

  /** An unsigned number, seven bits to a byte. */
  public void putVarint(long value) {
    reserve(10);
    while ((value & ~0x7FL) != 0) {
      bytes[size++] = (byte) (value | 0x80);
      value >>>= 7;
    }
    bytes[size++] = (byte) value;
  }

  /** A number as sixteen hexadecimal digits. */
  public void putHex(long value) {
    reserve(16);
    for (int i = 0; i < 16; i++) {
      bytes[size + i] = HEX[(int) (value >>> (60 - 4 * i)) & 15];
    }
    size += 16;
  }

  public void putText(String text) {
    byte[] utf8 = text.getBytes(UTF_8);
    putVarint(utf8.length);
    put(utf8);
  }

  /** Leaves room for the length of what is written next; pass the result to {@link #endLength}. */
  public int beginLength() {
    put(0);
    return size;
  }

  /** Writes, as a varint before them, the number of bytes since {@code start} plus {@code bias}. */
  public void endLength(int start, int bias) {
    int length = size - start;
    int header = length + bias;
    if (header < 0x80) {
      bytes[start - 1] = (byte) header;
      return;
    }
    int extra = (31 - Integer.numberOfLeadingZeros(header)) / 7;
    reserve(extra + 10);
    System.arraycopy(bytes, start, bytes, start + extra, length);
    size = start - 1;
    putVarint(header);
    size += length;
  }

  private void reserve(int more) {
    if (bytes.length - size < more) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, more), bytes.length * 2));
    }
  }
}
