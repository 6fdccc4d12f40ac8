package dev.braid.core.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.bytes.JsonBuffer;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** VARCHAR, and CHAR, which drops its padding. As in Phoenix, the empty string is NULL. */
class TextForm implements Form {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long EACH = 0x0101010101010101L;

  private final boolean padded;

  TextForm(boolean padded) {
    this.padded = padded;
  }

  @Override
  public Class<?> javaClass() {
    return String.class;
  }

  @Override
  public @Nullable Object coerce(Object value, DataType type) {
    if (!(value instanceof CharSequence || value instanceof Character)) {
      throw ValueException.mismatch(value, type.toString());
    }
    String text = value.toString();
    if (padded) {
      text = CharMatcher.is(' ').trimTrailingFrom(text);
      if (!CharMatcher.ascii().matchesAllOf(text)) {
        throw ValueException.malformed("CHAR holds single-byte characters only. Use VARCHAR.");
      }
    }
    requireWellFormed(text);
    if (type.size() != DataType.UNSET && text.length() > type.size()) {
      throw ValueException.tooLarge(type);
    }
    return text.isEmpty() ? null : text;
  }

  /** UTF-8 has no form for half a surrogate pair, and Java would store a question mark. */
  private static void requireWellFormed(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))
          && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
        throw ValueException.malformed(
            "The text holds half of a surrogate pair, so it is not Unicode.");
      }
    }
  }

  @Override
  public void write(Object value, ByteSink out) {
    out.put(((String) value).getBytes(UTF_8));
  }

  @Override
  public Object read(byte[] bytes, int offset, int length) {
    return new String(bytes, offset, length, UTF_8);
  }

  @Override
  public void writeKey(Object value, DataType type, ByteSink out) {
    write(value, out);
    for (int i = ((String) value).length(); padded && i < type.size(); i++) {
      out.put(' ');
    }
  }

  @Override
  public boolean hasFixedKey(DataType type) {
    return padded && type.size() != DataType.UNSET;
  }

  /** By code point, which is the order of the UTF-8 bytes and so of the keys. */
  @Override
  public int compare(Object left, Object right) {
    String a = (String) left;
    String b = (String) right;
    for (int i = 0, shared = Math.min(a.length(), b.length()); i < shared; i++) {
      if (a.charAt(i) != b.charAt(i)) {
        return Integer.compare(a.codePointAt(i), b.codePointAt(i));
      }
    }
    return Integer.compare(a.length(), b.length());
  }

  @Override
  public void writeJson(byte[] bytes, int offset, int length, JsonBuffer out) {
    if (needsNoEscape(bytes, offset, length)) {
      out.put('"').bytes().put(bytes, offset, length);
      out.put('"');
    } else {
      Form.super.writeJson(bytes, offset, length, out);
    }
  }

  /** Whether all bytes are ASCII from the space up, and none is a quote or a backslash. */
  private static boolean needsNoEscape(byte[] bytes, int offset, int length) {
    int end = offset + length;
    int at = offset;
    long found = 0;
    // Eight at a time: a subtraction sets the top bit of a byte that is too small, or has become 0.
    for (; at <= end - Long.BYTES; at += Long.BYTES) {
      long word = (long) WORDS.get(bytes, at);
      found |=
          word
              | (word - EACH * ' ')
              | ((word ^ (EACH * '"')) - EACH)
              | ((word ^ (EACH * '\\')) - EACH);
    }
    for (; at < end; at++) {
      found |= bytes[at] < ' ' || bytes[at] == '"' || bytes[at] == '\\' ? 0x80 : 0;
    }
    return (found & (EACH << 7)) == 0;
  }

  @Override
  public Object parseImage(String text, ImageDialect dialect) {
    return text;
  }

  @Override
  public String formatElement(Object value) {
    return "'" + ((String) value).replace("'", "''") + "'";
  }
}
