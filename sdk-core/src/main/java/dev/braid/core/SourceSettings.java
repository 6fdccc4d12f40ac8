package dev.braid.core;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * What Braid must be told about a Phoenix cluster, because JDBC does not show it. Braid's engine
 * needs none of it. Immutable.
 */
public final class SourceSettings {
  private static final Duration LONGEST = Duration.ofDays(36_500);
  private static final SourceSettings DEFAULTS =
      new SourceSettings(Duration.ofSeconds(5), null, Duration.ofHours(1), null);

  private final Duration settleTime;
  private final @Nullable Duration maxLookback;
  private final Duration lateHorizon;
  private final @Nullable ZoneId serverZone;

  private SourceSettings(
      Duration settleTime,
      @Nullable Duration maxLookback,
      Duration lateHorizon,
      @Nullable ZoneId serverZone) {
    this.settleTime = settleTime;
    this.maxLookback = maxLookback;
    this.lateHorizon = lateHorizon;
    this.serverZone = serverZone;
  }

  /** A settle time of 5 seconds, and a late horizon of an hour. */
  public static SourceSettings defaults() {
    return DEFAULTS;
  }

  /**
   * How far reading stays behind the servers' clock, so that writes in flight land first. An event
   * that takes longer is delivered as {@linkplain ChangeEvent#isLate late}.
   */
  public SourceSettings withSettleTime(Duration time) {
    return new SourceSettings(checked("settle time", time), maxLookback, lateHorizon, serverZone);
  }

  /**
   * How long the cluster keeps changes: its {@code phoenix.max.lookback.age.seconds}, or the
   * table's. Without it, that property is looked for in the Phoenix client's configuration.
   */
  public SourceSettings withMaxLookback(Duration lookback) {
    checkArgument(
        !lookback.isZero(),
        "With a max lookback of 0, Phoenix keeps no changes. Raise phoenix.max.lookback.age.seconds on the cluster, and give that.");
    return new SourceSettings(
        settleTime, checked("max lookback", lookback), lateHorizon, serverZone);
  }

  /**
   * How long after its timestamp an event may appear and still be found. Make it longer than the
   * longest major compaction of a table with a TTL.
   */
  public SourceSettings withLateHorizon(Duration horizon) {
    return new SourceSettings(
        settleTime, maxLookback, checked("late horizon", horizon), serverZone);
  }

  /**
   * The default time zone of the region servers' JVMs, in which they print a TIMESTAMP. Without it,
   * the zone is worked out from what they print.
   */
  public SourceSettings withServerZone(ZoneId zone) {
    return new SourceSettings(settleTime, maxLookback, lateHorizon, requireNonNull(zone));
  }

  public Duration settleTime() {
    return settleTime;
  }

  /** Null if it was not set. */
  public @Nullable Duration maxLookback() {
    return maxLookback;
  }

  public Duration lateHorizon() {
    return lateHorizon;
  }

  /** Null if it was not set. */
  public @Nullable ZoneId serverZone() {
    return serverZone;
  }

  private static Duration checked(String what, Duration value) {
    checkArgument(
        !value.isNegative() && value.compareTo(LONGEST) <= 0,
        "The %s must be between 0 and 100 years, but is %s.",
        what,
        value);
    return value;
  }

  @Override
  public String toString() {
    return "settle time "
        + settleTime
        + ", max lookback "
        + (maxLookback == null ? "not set" : maxLookback)
        + ", late horizon "
        + lateHorizon
        + ", server zone "
        + (serverZone == null ? "not set" : serverZone);
  }
}
