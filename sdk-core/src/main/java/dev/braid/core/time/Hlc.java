package dev.braid.core.time;

import com.google.common.base.Strings;
import com.google.common.collect.Comparators;
import java.time.Instant;

/**
 * A hybrid logical clock value: a wall-clock millisecond, and a counter that orders the commits
 * inside it. Phoenix has no counter, so there it is always 0.
 *
 * @param value the millisecond in the high 43 bits and the counter in the low 20
 */
public record Hlc(long value) implements Comparable<Hlc> {
  private static final int COUNTER_BITS = 20;
  private static final long COUNTER_MASK = (1L << COUNTER_BITS) - 1;

  /** Before every commit. */
  public static final Hlc MIN = new Hlc(0);

  /** After every commit. */
  public static final Hlc MAX = new Hlc(Long.MAX_VALUE);

  /** The first value of a millisecond, or the nearest bound for one out of range. */
  public static Hlc startOf(long epochMilli) {
    return epochMilli > MAX.epochMilli() ? MAX : new Hlc(Math.max(0, epochMilli) << COUNTER_BITS);
  }

  /** The last value of a millisecond, or the nearest bound for one out of range. */
  public static Hlc endOf(long epochMilli) {
    return epochMilli < 0 ? MIN : new Hlc(startOf(epochMilli).value | COUNTER_MASK);
  }

  /** An instant's millisecond, or the nearest bound for one out of range. */
  public static long millisOf(Instant instant) {
    return Comparators.min(Comparators.max(instant, Instant.EPOCH), MAX.toInstant()).toEpochMilli();
  }

  public long epochMilli() {
    return value >> COUNTER_BITS;
  }

  public int counter() {
    return (int) (value & COUNTER_MASK);
  }

  public Instant toInstant() {
    return Instant.ofEpochMilli(epochMilli());
  }

  @Override
  public int compareTo(Hlc other) {
    return Long.compare(value, other.value);
  }

  /** Wall-clock nanoseconds, a dot, and the counter in ten digits. */
  @Override
  public String toString() {
    return (epochMilli() * 1_000_000)
        + "."
        + Strings.padStart(Integer.toString(counter()), 10, '0');
  }
}
