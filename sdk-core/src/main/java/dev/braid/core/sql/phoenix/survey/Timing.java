package dev.braid.core.sql.phoenix.survey;

import com.google.common.primitives.Longs;
import dev.braid.core.BraidException;
import dev.braid.core.SourceSettings;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The durations that reading depends on, in milliseconds.
 *
 * @param lookback {@link #UNKNOWN} if nobody told us
 * @param horizon at most half the lookback, so that a straggler is found before it expires
 */
public record Timing(long settle, long lookback, long horizon) {
  public static final String LOOKBACK_PROPERTY = "phoenix.max.lookback.age.seconds";
  private static final long UNKNOWN = Long.MAX_VALUE;

  public static Timing of(SourceSettings settings, @Nullable Duration maxLookback) {
    long settle = settings.settleTime().toMillis();
    long lookback = maxLookback == null ? UNKNOWN : maxLookback.toMillis();
    if (lookback <= 2 * settle) {
      throw new BraidException(
          "A max lookback of "
              + lookback
              + " ms lets changes expire before they are read, with a settle time of "
              + settle
              + " ms. Raise "
              + LOOKBACK_PROPERTY
              + " on the cluster and here: it must outlast a consumer's longest outage.");
    }
    return new Timing(settle, lookback, Math.min(settings.lateHorizon().toMillis(), lookback / 2));
  }

  public boolean knowsLookback() {
    return lookback != UNKNOWN;
  }

  /** Events up to this time may be gone, or have wrong images. */
  public long expired(long now) {
    return now - lookback;
  }

  /** The oldest time from which a reader can get going before its start expires under it. */
  public long oldestStart(long now) {
    return expired(now) + Math.min(lookback / 10, 60_000);
  }

  /** Events up to this time are taken to have appeared, if they ever will. */
  public long sealed(long now) {
    return now - horizon;
  }

  /** The time between looks at the cluster. A look costs more with more partitions. */
  public long pace(int partitions) {
    return Math.max(
        Longs.constrainToRange(settle / 5, 20, 1_000),
        Math.min(5L * partitions, Math.min(10_000, lookback / 10)));
  }
}
