package dev.braid.test;

import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** The simulated servers' clock and settings. Guarded by the {@link Mirror}. */
final class ClusterState {
  int rowsPerTimestamp = 100;
  ZoneId zone = ZoneOffset.UTC;
  long offset;

  /** What the engine does now is to be hidden behind this. */
  @Nullable Withheld withheld;

  /** No event that is yet to be mirrored may fall in or before this millisecond. */
  private long shown;

  private long stamped;

  /** The time to show a reader, which is at or after every event's. */
  long now() {
    shown = Math.max(Math.max(shown, stamped), System.currentTimeMillis() + offset);
    return shown;
  }

  /** A timestamp for something that the engine did at a time, which is no earlier than a bound. */
  long stamp(long engineTime, long least) {
    long time = Math.max(engineTime + offset, Math.max(shown + 1, least));
    stamped = Math.max(stamped, time);
    return time;
  }
}
