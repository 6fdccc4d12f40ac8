package dev.braid.core.sql.phoenix.bookmark;

import java.util.OptionalLong;

/**
 * A digest of the times of some events. The difference of two tallies is the tally of the events
 * that only one has, and shows whether those share a millisecond, and which.
 */
public record Tally(long count, long timeSum, int timeHash) {
  public static final Tally NONE = new Tally(0, 0, 0);

  public static Tally of(long time, long count) {
    return new Tally(count, time * count, (int) (scatter(time) * count));
  }

  /**
   * Is not linear, so that times with equal sums have different hashes. It is part of the stored
   * form.
   */
  static long scatter(long time) {
    long mixed = time * 0x9E3779B97F4A7C15L;
    mixed = (mixed ^ (mixed >>> 32)) * 0xD6E8FEB86659FD93L;
    return mixed ^ (mixed >>> 32);
  }

  public Tally plus(Tally other) {
    return new Tally(count + other.count, timeSum + other.timeSum, timeHash + other.timeHash);
  }

  public Tally minus(Tally other) {
    return new Tally(count - other.count, timeSum - other.timeSum, timeHash - other.timeHash);
  }

  /** The millisecond of all the events, if they share one. They come after {@code from}. */
  public OptionalLong onlyTime(long from) {
    if (count <= 0) {
      return OptionalLong.empty();
    }
    long time = from + (timeSum - from * count) / count;
    return equals(of(time, count)) ? OptionalLong.of(time) : OptionalLong.empty();
  }
}
