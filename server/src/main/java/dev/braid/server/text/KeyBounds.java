package dev.braid.server.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.schema.Column;
import dev.braid.core.type.ValueException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Spells the bounds of a table's partitions, which a source gives as bytes. Whole numbers, text and
 * instants are read back as values, and any other bound is left as bytes.
 */
public final class KeyBounds {
  /** Where the second bucket of a salted table starts. */
  private static final Pattern SECOND_BUCKET = Pattern.compile("01(00)*");

  private final List<Column> key;
  private final boolean salted;

  /** Takes the table's key columns, or none if they are unknown, and all its bounds in hex. */
  public KeyBounds(List<Column> key, Collection<String> bounds) {
    this.key = key;
    this.salted = bounds.stream().anyMatch(SECOND_BUCKET.asMatchPredicate());
  }

  /** Bytes that are all printable ASCII are shown as text. */
  static String bytes(String hex) {
    String text = new String(HexFormat.of().parseHex(hex), UTF_8);
    return text.chars().allMatch(c -> c >= ' ' && c <= '~') ? "'" + text + "'" : "0x" + hex;
  }

  /** The text of a bound that is not empty. */
  public String of(String hex) {
    ByteBuffer rest = ByteBuffer.wrap(HexFormat.of().parseHex(hex));
    List<String> parts = new ArrayList<>();
    if (salted && !key.isEmpty()) {
      parts.add("bucket " + Byte.toUnsignedInt(rest.get()));
    }
    for (int i = 0; i < key.size() && (parts.isEmpty() || !isPadding(rest)); i++) {
      Object value = read(key.get(i), i == key.size() - 1, rest);
      if (value == null) {
        return bytes(hex);
      }
      parts.add(EventLine.literal(value, key.get(i).type()));
    }
    return parts.isEmpty() || !isPadding(rest)
        ? bytes(hex)
        : Printable.escape(String.join(", ", parts));
  }

  private static boolean isPadding(ByteBuffer rest) {
    return IntStream.range(rest.position(), rest.limit()).allMatch(i -> rest.get(i) == 0);
  }

  /** Takes a column's value off a bound. A guess counts only if the type writes it so. */
  private static @Nullable Object read(Column column, boolean last, ByteBuffer rest) {
    byte[] bytes = new byte[rest.remaining()];
    rest.get(rest.position(), bytes);
    try {
      Object value = guess(column, bytes);
      if (value == null) {
        return null;
      }
      byte[] written = write(column, value, last);
      // A bound may leave out the zeros at its end.
      if (!Arrays.equals(written, Arrays.copyOf(bytes, written.length))) {
        return null;
      }
      rest.position(rest.position() + Math.min(written.length, bytes.length));
      return column.type().coerce(value);
    } catch (ValueException e) {
      return null;
    }
  }

  private static @Nullable Object guess(Column column, byte[] bytes) {
    Class<?> type = column.type().javaClass();
    if (type == String.class) {
      byte[] text =
          Arrays.copyOf(
              bytes, column.type().hasFixedKey() ? column.type().size() : bytes.length + 1);
      for (int i = 0; column.descending() && i < text.length; i++) {
        text[i] ^= (byte) 0xFF;
      }
      int end = Bytes.indexOf(text, (byte) 0);
      return new String(text, 0, end < 0 ? text.length : end, UTF_8);
    } else if (type == Instant.class) {
      return Instant.ofEpochMilli(offset(write(column, Instant.EPOCH, true), bytes));
    }
    return Set.<Class<?>>of(Byte.class, Short.class, Integer.class, Long.class).contains(type)
        ? offset(write(column, 0L, true), bytes)
        : null;
  }

  /** A number's key differs from that of zero in just the number's own bits. */
  private static long offset(byte[] zero, byte[] bytes) {
    byte[] bits = Arrays.copyOf(bytes, Math.min(zero.length, Long.BYTES));
    for (int i = 0; i < bits.length; i++) {
      bits[i] ^= zero[i];
    }
    return new BigInteger(bits).longValue();
  }

  private static byte[] write(Column column, Object value, boolean last) {
    ByteSink out = new ByteSink(32);
    column.type().writeKey(column.type().coerce(value), column.descending(), last, out);
    return out.toArray();
  }
}
