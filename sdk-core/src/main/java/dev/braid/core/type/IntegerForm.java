package dev.braid.core.type;

import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.bytes.JsonBuffer;
import tools.jackson.core.JsonGenerator;

/** Whole numbers of 1, 2, 4 or 8 bytes. */
record IntegerForm(int width, boolean signed) implements Form {
  @Override
  public Class<?> javaClass() {
    return box(0).getClass();
  }

  @Override
  public Object coerce(Object value, DataType type) {
    long whole;
    if (value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte) {
      whole = ((Number) value).longValue();
    } else {
      try {
        whole = DecimalForm.exact(value, type).longValueExact();
      } catch (ArithmeticException e) {
        throw ValueException.mismatch(
            "The number has a fraction or is out of range for " + type + ".");
      }
    }
    long max = Long.MAX_VALUE >> (64 - 8 * width);
    if (whole > max || whole < (signed ? -max - 1 : 0)) {
      throw ValueException.mismatch("The number is out of range for " + type + ".");
    }
    return box(whole);
  }

  @Override
  public void write(Object value, ByteSink out) {
    out.putSigned(((Number) value).longValue());
  }

  @Override
  public Object read(byte[] bytes, int offset, int length) {
    return box(ByteCursor.signed(bytes, offset, length));
  }

  @Override
  public void writeKey(Object value, DataType type, ByteSink out) {
    out.putFixed(((Number) value).longValue() ^ (signed ? 1L << (8 * width - 1) : 0), width);
  }

  @Override
  public void writeJson(Object value, JsonGenerator out) {
    out.writeNumber(((Number) value).longValue());
  }

  @Override
  public void writeJson(byte[] bytes, int offset, int length, JsonBuffer out) {
    out.putNumber(ByteCursor.signed(bytes, offset, length));
  }

  @Override
  public Object parseImage(String text, ImageDialect dialect) {
    return Long.valueOf(text);
  }

  private Object box(long value) {
    return switch (width) {
      case 1 -> (Object) (byte) value;
      case 2 -> (Object) (short) value;
      case 4 -> (Object) (int) value;
      default -> (Object) value;
    };
  }
}
