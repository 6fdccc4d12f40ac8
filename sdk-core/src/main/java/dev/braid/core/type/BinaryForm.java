package dev.braid.core.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.braid.core.bytes.ByteSink;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/**
 * The binary types. As in Phoenix, no bytes at all is NULL.
 *
 * @param padded whether values are filled with zeros to the declared length
 * @param escaped whether Phoenix's JSON shows each zero byte as {@code 00 FF}
 */
record BinaryForm(boolean padded, boolean escaped) implements Form {
  @Override
  public Class<?> javaClass() {
    return byte[].class;
  }

  @Override
  public @Nullable Object coerce(Object value, DataType type) {
    byte[] bytes;
    if (value instanceof byte[] given) {
      bytes = given;
    } else if (value instanceof String text) {
      bytes = text.getBytes(UTF_8);
    } else {
      throw ValueException.mismatch(value, type.toString());
    }
    if (type.size() != DataType.UNSET && bytes.length > type.size()) {
      throw ValueException.tooLarge(type);
    }
    return bytes.length == 0
        ? null
        : Arrays.copyOf(bytes, hasFixedKey(type) ? type.size() : bytes.length);
  }

  @Override
  public void write(Object value, ByteSink out) {
    out.put((byte[]) value);
  }

  @Override
  public Object read(byte[] bytes, int offset, int length) {
    return Arrays.copyOfRange(bytes, offset, offset + length);
  }

  @Override
  public void writeKey(Object value, DataType type, ByteSink out) {
    write(value, out);
  }

  @Override
  public boolean hasFixedKey(DataType type) {
    return padded && type.size() != DataType.UNSET;
  }

  @Override
  public int compare(Object left, Object right) {
    return Arrays.compareUnsigned((byte[]) left, (byte[]) right);
  }

  @Override
  public String format(Object value) {
    return "0x" + HexFormat.of().formatHex((byte[]) value);
  }

  @Override
  public void writeJson(Object value, JsonGenerator out) {
    out.writeString(Base64.getEncoder().encodeToString((byte[]) value));
  }

  @Override
  public Object parseImage(String text, ImageDialect dialect) {
    byte[] bytes = Base64.getDecoder().decode(text);
    if (!escaped || dialect.phoenixZone() == null) {
      return bytes;
    }
    ByteSink plain = new ByteSink(bytes.length);
    for (int i = 0; i < bytes.length; i += bytes[i] == 0 ? 2 : 1) {
      plain.put(bytes[i]);
    }
    return plain.toArray();
  }

  @Override
  public String formatElement(Object value) {
    return "X'" + HexFormat.of().formatHex((byte[]) value) + "'";
  }

  @Override
  public Object parseElement(String text) {
    return HexFormat.of().parseHex(text);
  }
}
