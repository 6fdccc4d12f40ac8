package dev.braid.engine.table;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.primitives.Longs;
import dev.braid.engine.error.ErrorCode;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A table's properties, whose names ignore case. Those that storage does not act on are kept as
 * given.
 */
public final class TableProperties {
  public static final String SALT_BUCKETS = "SALT_BUCKETS";

  /** The bytes of rows past which a partition splits. The name is HBase's. */
  public static final String SPLIT_BYTES = "MAX_FILESIZE";

  /** The seconds after which changes leave the captures of this table alone, whoever needs them. */
  public static final String LOOKBACK = "phoenix.max.lookback.age.seconds";

  /**
   * The seconds that a row lives after its last write, or a condition under which it is expired.
   */
  public static final String TTL = "TTL";

  private final ImmutableSortedMap<String, String> all;
  private final int saltBuckets;
  private final long splitBytes;
  private final long lookbackSeconds;

  TableProperties(Map<String, String> given) {
    Map<String, String> distinct = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    distinct.putAll(given);
    all = ImmutableSortedMap.copyOf(distinct, String.CASE_INSENSITIVE_ORDER);
    saltBuckets = (int) number(SALT_BUCKETS, 0, 256, 0, ErrorCode.INVALID_BUCKETS);
    splitBytes = number(SPLIT_BYTES, 1024, Long.MAX_VALUE, 64 << 20, ErrorCode.INVALID_ARGUMENT);
    lookbackSeconds = number(LOOKBACK, 0, Integer.MAX_VALUE, -1, ErrorCode.INVALID_ARGUMENT);
  }

  public boolean immutableRows() {
    return Boolean.parseBoolean(all.get("IMMUTABLE_ROWS"));
  }

  private long number(String name, long least, long most, long unset, ErrorCode error) {
    String text = all.get(name);
    if (text == null) {
      return unset;
    }
    Long value = Longs.tryParse(text);
    if (value == null || value < least || value > most) {
      throw error.exception(
          name
              + " cannot be '"
              + text
              + "'. Give a whole number from "
              + least
              + " to "
              + most
              + ".");
    }
    return value;
  }

  TableProperties with(Map<String, String> changes) {
    Map<String, String> merged = new TreeMap<>(all);
    merged.putAll(changes);
    TableProperties changed = new TableProperties(merged);
    if (changed.saltBuckets != saltBuckets) {
      throw ErrorCode.SALT_FIXED.exception(
          "SALT_BUCKETS is fixed when a table is created. Copy the rows to a new table.");
    }
    return changed;
  }

  public Map<String, String> all() {
    return all;
  }

  /** 0 if the table is not salted. */
  int saltBuckets() {
    return saltBuckets;
  }

  public long splitBytes() {
    return splitBytes;
  }

  public Optional<Duration> lookback() {
    return lookbackSeconds < 0
        ? Optional.empty()
        : Optional.of(Duration.ofSeconds(lookbackSeconds));
  }
}
