package dev.braid.core.group.member;

import java.time.Duration;

/**
 * The times that follow from the lease time, in nanoseconds.
 *
 * <pre>
 * a beat is sent   next beat   its owner starts no more   others may take over   they have
 * 0                20%         60%                        80%                    100%
 * </pre>
 *
 * The owner counts from before it sent the beat, and the others from after they saw it, so the gap
 * between 60% and 80% only has to cover clocks that run at different rates.
 */
record LeaseTimes(long lease) {
  private static final long MAX_POLL = Duration.ofMillis(200).toNanos();
  private static final long MAX_CHECKPOINT = Duration.ofMillis(500).toNanos();

  long beat() {
    return lease / 5;
  }

  /**
   * A member that is alone and has no work risks nothing by beating later. Its leases are still
   * valid when work comes, and it then beats at once.
   */
  long restingBeat() {
    return lease / 2;
  }

  long valid() {
    return lease / 5 * 3;
  }

  long expiry() {
    return lease / 5 * 4;
  }

  /**
   * How often the state is read at most, which is what a handover waits for, twice. A member that
   * has work looks at its handlers as often.
   */
  long poll() {
    return Math.min(MAX_POLL, lease / 10);
  }

  /** How often finished work is stored. */
  long checkpoint() {
    return Math.min(MAX_CHECKPOINT, beat());
  }
}
