package dev.braid.core.type;

import dev.braid.core.bytes.ByteSink;
import dev.braid.core.bytes.JsonBuffer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** How one family of SQL types holds its values. All but {@link #coerce} take coerced values. */
interface Form {
  Class<?> javaClass();

  /** The value as this type holds it, or null if the type takes it for NULL. */
  @Nullable Object coerce(Object value, DataType type);

  void write(Object value, ByteSink out);

  Object read(byte[] bytes, int offset, int length);

  /** Bytes whose unsigned order is the values' order. */
  void writeKey(Object value, DataType type, ByteSink out);

  /** Whether all keys of a type have one length, so that they need no terminator. */
  default boolean hasFixedKey(DataType type) {
    return true;
  }

  @SuppressWarnings("unchecked") // Forms whose class is not Comparable override this.
  default int compare(Object left, Object right) {
    return ((Comparable<Object>) left).compareTo(right);
  }

  /** Text for people, which loses nothing. */
  default String format(Object value) {
    return value.toString();
  }

  /** The value as Braid's own JSON has it. */
  default void writeJson(Object value, JsonGenerator out) {
    out.writeString(format(value));
  }

  /** The same for a stored value, which a form may write without decoding it. */
  default void writeJson(byte[] bytes, int offset, int length, JsonBuffer out) {
    out.putValue(json -> writeJson(read(bytes, offset, length), json));
  }

  /** Reads the text of a JSON scalar that {@link #writeJson} wrote. */
  default Object parseJson(String text) {
    return parseImage(text, ImageDialect.PLAIN);
  }

  /** The value as the "CDC JSON" column has it. */
  default void writeImage(Object value, JsonGenerator out) {
    writeJson(value, out);
  }

  /** Reads the text of a JSON scalar that {@link #writeImage} or Phoenix wrote. */
  Object parseImage(String text, ImageDialect dialect);

  /** The value as it stands inside the text of an array. */
  default String formatElement(Object value) {
    return format(value);
  }

  /** Reads an array's element, with its quotes already taken off. */
  default Object parseElement(String text) {
    return parseImage(text, ImageDialect.PLAIN);
  }
}
