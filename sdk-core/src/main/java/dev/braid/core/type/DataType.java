package dev.braid.core.type;

import static com.google.common.base.Preconditions.checkArgument;

import dev.braid.core.bytes.ByteSink;
import dev.braid.core.bytes.JsonBuffer;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * A column's type. Values are {@code Boolean}, {@code Byte}, {@code Short}, {@code Integer}, {@code
 * Long}, {@code Float}, {@code Double}, {@code BigDecimal}, {@code String}, {@code byte[]}, {@code
 * Instant}, or a {@code List} of one of these. Methods take values as {@link #coerce} returns them.
 *
 * @param size the length or precision, or {@link #UNSET}
 * @param scale a decimal's scale, or {@link #UNSET}
 */
public record DataType(SqlType base, int size, int scale, boolean array) {
  public static final int UNSET = -1;

  private static final Pattern TEXT =
      Pattern.compile("(\\w+)(?:\\((\\d+)(?:,(\\d+))?\\))?( ARRAY)?");

  public static DataType of(SqlType base) {
    return new DataType(base, UNSET, UNSET, false);
  }

  /** Reads what {@link #toString} wrote. */
  public static DataType parse(String text) {
    Matcher parts = TEXT.matcher(text);
    checkArgument(parts.matches(), "Not a SQL type: %s", text);
    return new DataType(
        SqlType.valueOf(parts.group(1)),
        parts.group(2) == null ? UNSET : Integer.parseInt(parts.group(2)),
        parts.group(3) == null ? UNSET : Integer.parseInt(parts.group(3)),
        parts.group(4) != null);
  }

  public DataType elementType() {
    return new DataType(base, size, scale, false);
  }

  /** The constant in {@link Types}. */
  public int jdbcType() {
    return array ? Types.ARRAY : base.jdbcType;
  }

  public Class<?> javaClass() {
    return form().javaClass();
  }

  /**
   * The value as a column of this type stores it.
   *
   * @throws ValueException if it has another type or does not fit
   */
  public @Nullable Object coerce(@Nullable Object value) {
    return value == null ? null : form().coerce(value, this);
  }

  public void write(Object value, ByteSink out) {
    form().write(value, out);
  }

  public Object read(byte[] bytes, int offset, int length) {
    return form().read(bytes, offset, length);
  }

  /** Whether keys of this type all have one length. Such a key part cannot be NULL. */
  public boolean hasFixedKey() {
    return form().hasFixedKey(this);
  }

  /**
   * Appends one part of a key, so that whole keys sort as unsigned bytes. NULL sorts first in
   * either direction, as in Phoenix. A part of varying length ends in a zero byte, and has its own
   * bytes 0 and 1 escaped, unless it is ascending and nothing follows it.
   */
  public void writeKey(@Nullable Object value, boolean descending, boolean last, ByteSink out) {
    int start = out.size();
    if (value != null) {
      form().writeKey(value, this, out);
    } else if (hasFixedKey()) {
      throw ValueException.malformed("A key column of type " + this + " cannot be NULL.");
    } else if (descending) {
      out.put(0);
      return;
    }
    if (!hasFixedKey() && (descending || !last)) {
      byte[] plain = Arrays.copyOfRange(out.array(), start, out.size());
      out.truncate(start);
      if (descending && plain.length > 0 && Byte.toUnsignedInt(plain[0]) >= 0xFE) {
        // Once inverted, no value may start with the zero that stands for NULL.
        out.put(0xFE);
      }
      for (byte next : plain) {
        if (next == 0 || next == 1) {
          out.put(1);
          out.put(next + 1);
        } else {
          out.put(next);
        }
      }
      out.put(0);
    }
    for (int i = start; descending && i < out.size(); i++) {
      out.array()[i] ^= (byte) 0xFF;
    }
  }

  public int compare(Object left, Object right) {
    return form().compare(left, right);
  }

  /** Text for people, which loses nothing. */
  public String format(Object value) {
    return form().format(value);
  }

  /** Writes exact numbers, ISO-8601 instants, base64 for bytes and JSON arrays for arrays. */
  public void writeJson(@Nullable Object value, JsonGenerator out) {
    if (value == null) {
      out.writeNull();
    } else {
      form().writeJson(value, out);
    }
  }

  /** The same for what {@link #write} wrote. */
  public void writeJson(byte[] bytes, int offset, int length, JsonBuffer out) {
    form().writeJson(bytes, offset, length, out);
  }

  /** Reads what {@link #writeJson} wrote, from a parser that is at its first token. */
  public @Nullable Object readJson(JsonParser in) {
    if (in.hasToken(JsonToken.VALUE_NULL)) {
      return null;
    }
    if (!array) {
      return coerce(form().parseJson(in.getString()));
    }
    List<@Nullable Object> items = new ArrayList<>();
    while (in.nextToken() != JsonToken.END_ARRAY) {
      items.add(elementType().readJson(in));
    }
    return coerce(items);
  }

  /** Writes the value as it stands in an image of the "CDC JSON" column. */
  public void writeImage(@Nullable Object value, JsonGenerator out) {
    if (value == null) {
      out.writeNull();
    } else {
      form().writeImage(value, out);
    }
  }

  /** Reads the text of a scalar in an image of the "CDC JSON" column. */
  public @Nullable Object parseImage(String text, ImageDialect dialect) {
    return coerce(form().parseImage(text, dialect));
  }

  private Form form() {
    return array ? base.arrayForm : base.form;
  }

  /** The type as SQL spells it. */
  @Override
  public String toString() {
    String bounds = size == UNSET ? "" : "(" + size + (scale == UNSET ? "" : "," + scale) + ")";
    return base + bounds + (array ? " ARRAY" : "");
  }
}
