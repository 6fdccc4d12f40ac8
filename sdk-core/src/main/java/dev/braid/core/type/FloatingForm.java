package dev.braid.core.type;

import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import tools.jackson.core.JsonGenerator;

/** FLOAT and DOUBLE. */
record FloatingForm(boolean single, boolean signed) implements Form {
  @Override
  public Class<?> javaClass() {
    return single ? Float.class : Double.class;
  }

  @Override
  public Object coerce(Object value, DataType type) {
    if (!(value instanceof Number number)) {
      throw ValueException.mismatch(value, type.toString());
    }
    Number result = single ? (Number) number.floatValue() : (Number) number.doubleValue();
    boolean wasInfinite =
        (value instanceof Double || value instanceof Float)
            && Double.isInfinite(number.doubleValue());
    if ((Double.isInfinite(result.doubleValue()) && !wasInfinite)
        || (!signed && result.doubleValue() < 0)) {
      throw ValueException.mismatch("The number is out of range for " + type + ".");
    }
    return result;
  }

  @Override
  public void write(Object value, ByteSink out) {
    out.putFixed(bits(value), width());
  }

  @Override
  public Object read(byte[] bytes, int offset, int length) {
    long bits = ByteCursor.signed(bytes, offset, length);
    return single
        ? (Object) Float.intBitsToFloat((int) bits)
        : (Object) Double.longBitsToDouble(bits);
  }

  @Override
  public void writeKey(Object value, DataType type, ByteSink out) {
    long bits = bits(value);
    out.putFixed(bits < 0 ? ~bits : bits ^ (1L << (8 * width() - 1)), width());
  }

  @Override
  public void writeJson(Object value, JsonGenerator out) {
    if (Double.isFinite(((Number) value).doubleValue())) {
      out.writeNumber(value.toString());
    } else {
      out.writeString(value.toString());
    }
  }

  @Override
  public Object parseImage(String text, ImageDialect dialect) {
    return single ? (Object) Float.valueOf(text) : (Object) Double.valueOf(text);
  }

  private long bits(Object value) {
    return single ? Float.floatToIntBits((Float) value) : Double.doubleToLongBits((Double) value);
  }

  private int width() {
    return single ? 4 : 8;
  }
}
