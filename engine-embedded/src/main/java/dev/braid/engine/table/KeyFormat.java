package dev.braid.engine.table;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.schema.Column;
import dev.braid.core.type.DataType;
import dev.braid.core.type.ValueException;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.storage.Keys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the values of a table's key columns into bytes whose unsigned order is the key's order.
 * These keys have no salt: only a stored key starts with its bucket. Values are coerced to their
 * columns' types.
 */
public final class KeyFormat {
  /** One end of a range of a column's values. */
  public record Bound(Object value, boolean inclusive) {}

  private final List<Column> parts;
  private final int buckets;

  KeyFormat(List<Column> parts, int buckets) {
    this.parts = parts;
    this.buckets = buckets;
  }

  /**
   * The key with these values, in key order; given only leading values, the least key that has
   * them.
   */
  public byte[] encode(List<? extends @Nullable Object> values) {
    if (values.size() > parts.size()) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "The primary key has "
              + parts.size()
              + " column(s), but "
              + values.size()
              + " values were given. Give values for its leading columns only.");
    }
    ByteSink out = new ByteSink(32);
    for (int i = 0; i < values.size(); i++) {
      Column part = parts.get(i);
      try {
        part.type()
            .writeKey(
                part.type().coerce(values.get(i)), part.descending(), i == parts.size() - 1, out);
      } catch (ValueException e) {
        throw EngineException.of(e, "Column " + part.label());
      }
    }
    return out.toArray();
  }

  /**
   * Where a partition starts for some leading values. As Phoenix does, it fills the columns that
   * are left out with zeros.
   */
  public byte[] boundary(List<? extends @Nullable Object> values) {
    byte[] key = encode(values);
    List<Column> rest = parts.subList(values.size(), parts.size());
    if (rest.size() == 1
        && !rest.get(0).type().hasFixedKey()
        && !values.isEmpty()
        && parts.get(values.size() - 1).type().hasFixedKey()) {
      return key;
    }
    return Arrays.copyOf(
        key, key.length + rest.stream().mapToInt(part -> leastKeyBytes(part.type())).sum());
  }

  /**
   * The same place as {@link #boundary} in the fewest bytes, as a split of a live table shows it.
   */
  public byte[] shortBoundary(List<? extends @Nullable Object> values) {
    byte[] key = encode(values);
    int last = values.size() - 1;
    boolean terminated =
        last >= 0
            && last < parts.size() - 1
            && !parts.get(last).descending()
            && !parts.get(last).type().hasFixedKey();
    return terminated ? Arrays.copyOf(key, key.length - 1) : key;
  }

  private static int leastKeyBytes(DataType type) {
    if (!type.hasFixedKey()) {
      return 1;
    }
    return switch (type.base()) {
      case CHAR, BINARY -> type.size();
      case BOOLEAN, TINYINT, UNSIGNED_TINYINT -> 1;
      case SMALLINT, UNSIGNED_SMALLINT -> 2;
      case INTEGER, UNSIGNED_INT, FLOAT, UNSIGNED_FLOAT -> 4;
      case TIMESTAMP, UNSIGNED_TIMESTAMP -> 12;
      default -> 8;
    };
  }

  /** The keys whose leading columns have these values. */
  public KeyRange startingWith(List<? extends @Nullable Object> values) {
    byte[] first = encode(values);
    return new KeyRange(
        first, values.size() == parts.size() ? Keys.after(first) : Keys.afterPrefix(first));
  }

  /**
   * The keys whose leading columns have these values, and whose next column lies between two bounds
   * in the order of its values, DESC or not. An open end may take in NULLs.
   */
  public KeyRange between(
      List<? extends @Nullable Object> leading, @Nullable Bound low, @Nullable Bound high) {
    boolean descending = parts.get(leading.size()).descending();
    Bound first = descending ? high : low;
    Bound last = descending ? low : high;
    KeyRange all = startingWith(leading);
    byte[] from = first == null ? all.from() : edge(leading, first.value(), !first.inclusive());
    byte[] to = last == null ? all.to() : edge(leading, last.value(), last.inclusive());
    return from == null ? KeyRange.NONE : new KeyRange(from, to);
  }

  private byte @Nullable [] edge(
      List<? extends @Nullable Object> leading, Object value, boolean past) {
    List<@Nullable Object> values = new ArrayList<>(leading);
    values.add(value);
    KeyRange equal = startingWith(values);
    return past ? equal.to() : equal.from();
  }

  /** A key as partitions and the store order it. */
  public byte[] salted(byte[] key) {
    return buckets == 0
        ? key
        : inBucket(Math.floorMod(Hashing.murmur3_32_fixed().hashBytes(key).asInt(), buckets), key);
  }

  /** The places that a key would have in each bucket; in a table with no salt, the key itself. */
  public List<byte[]> inEveryBucket(byte[] key) {
    return buckets == 0
        ? List.of(key)
        : IntStream.range(0, buckets).mapToObj(bucket -> inBucket(bucket, key)).toList();
  }

  private static byte[] inBucket(int bucket, byte[] key) {
    return Bytes.concat(new byte[] {(byte) bucket}, key);
  }
}
