package dev.braid.core.type;

import dev.braid.core.bytes.ByteSink;
import tools.jackson.core.JsonGenerator;

/** BOOLEAN. */
final class BooleanForm implements Form {
  @Override
  public Class<?> javaClass() {
    return Boolean.class;
  }

  @Override
  public Object coerce(Object value, DataType type) {
    if (value instanceof Boolean) {
      return value;
    }
    throw ValueException.mismatch(value, type.toString());
  }

  @Override
  public void write(Object value, ByteSink out) {
    out.put((Boolean) value ? 1 : 0);
  }

  @Override
  public Object read(byte[] bytes, int offset, int length) {
    return bytes[offset] != 0;
  }

  @Override
  public void writeKey(Object value, DataType type, ByteSink out) {
    write(value, out);
  }

  @Override
  public void writeJson(Object value, JsonGenerator out) {
    out.writeBoolean((Boolean) value);
  }

  @Override
  public Object parseImage(String text, ImageDialect dialect) {
    return Boolean.valueOf(text);
  }
}
