package dev.braid.delivery.binlog.replication;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.primitives.Longs;
import dev.braid.delivery.binlog.event.Event;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The server's variables, and those that a client sets before it asks for events. Names are in
 * lower case. Not thread-safe.
 */
final class Variables {
  static final SortedMap<String, String> SERVER =
      ImmutableSortedMap.<String, String>naturalOrder()
          .put("binlog_checksum", "CRC32")
          .put("binlog_format", "ROW")
          .put("binlog_row_image", "FULL")
          .put("binlog_row_metadata", "FULL")
          .put("character_set_server", "utf8mb4")
          .put("collation_server", "utf8mb4_bin")
          .put("gtid_mode", "OFF")
          .put("log_bin", "ON")
          .put("lower_case_table_names", "0")
          .put("server_id", Integer.toString(Event.SERVER_ID))
          .put("time_zone", "+00:00")
          .put("version", Event.SERVER_VERSION)
          .put("version_comment", "Braid")
          .buildOrThrow();

  private static final Pattern SYSTEM =
      Pattern.compile("@@(?:global\\.|session\\.)?(\\w+)|(version)\\(\\)");
  private static final Pattern CLIENTS =
      Pattern.compile("@(?:master|source)_(binlog_checksum|heartbeat_period)");
  private static final Duration LEAST_HEARTBEAT = Duration.ofMillis(1);
  private static final Duration LONGEST_HEARTBEAT = Duration.ofDays(50);

  private final Map<String, String> set = new HashMap<>();

  /** Takes note of a variable that bears on a dump, and ignores any other. */
  void set(String name, String expression) throws Refusal {
    Matcher known = CLIENTS.matcher(name);
    if (known.matches()) {
      set.put(known.group(1), String.valueOf(valueOf(expression)));
    }
  }

  /** The value of a variable, a number or a quoted word. */
  @Nullable String valueOf(String expression) throws Refusal {
    Matcher system = SYSTEM.matcher(expression);
    if (system.matches()) {
      String name = system.group(system.group(1) == null ? 2 : 1);
      if (!SERVER.containsKey(name)) {
        throw Refusal.Code.UNKNOWN_VARIABLE.because("Unknown system variable '" + name + "'");
      }
      return SERVER.get(name);
    }
    if (expression.matches("@\\w+")) {
      Matcher known = CLIENTS.matcher(expression);
      return known.matches() ? set.get(known.group(1)) : null;
    }
    if (expression.matches("\\d+|'\\w*'|\"\\w*\"")) {
      return CharMatcher.anyOf("'\"").trimFrom(expression).toUpperCase(Locale.ROOT);
    }
    throw Refusal.unsupported();
  }

  /** Whether the client has said that it knows of checksums. */
  boolean takesChecksums() {
    return set.containsKey("binlog_checksum");
  }

  /** Whether it expects one before a format description has told it to. */
  boolean expectsFirstChecksum() {
    return "CRC32".equals(set.get("binlog_checksum"));
  }

  /** Null if it wants none. */
  @Nullable Duration heartbeat() {
    Long nanos = Longs.tryParse(set.getOrDefault("heartbeat_period", "0"));
    return nanos == null || nanos == 0
        ? null
        : Comparators.min(
            Comparators.max(Duration.ofNanos(nanos), LEAST_HEARTBEAT), LONGEST_HEARTBEAT);
  }
}
