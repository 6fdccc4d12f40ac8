package dev.braid.engine.function;

import static com.google.common.base.Preconditions.checkArgument;

import dev.braid.core.time.Durations;
import dev.braid.engine.error.ErrorCode;
import java.time.Instant;

/** Spans of time of one width, counted from a Monday's midnight in UTC, 3 January 2000. */
public final class Buckets {
  private static final long ORIGIN = 946_857_600_000L;

  private Buckets() {}

  /** The milliseconds that a text such as {@code 5 minutes} stands for. */
  public static long width(String text) {
    try {
      long millis = Durations.parse(text).toMillis();
      checkArgument(millis > 0);
      return millis;
    } catch (IllegalArgumentException e) {
      // The cause is left out, as its message may quote a row's value.
      throw ErrorCode.ILLEGAL_DATA.exception(
          "TIME_BUCKET needs a width such as '5 minutes', '1h' or '7 days'. For months and years, use FLOOR(time, 'MONTH').");
    }
  }

  static Instant start(long width, Instant time) {
    return Instant.ofEpochMilli(
        time.toEpochMilli() - Math.floorMod(time.toEpochMilli() - ORIGIN, width));
  }
}
