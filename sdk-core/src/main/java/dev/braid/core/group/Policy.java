package dev.braid.core.group;

import dev.braid.core.Position;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.random.RandomGenerator;

/**
 * How a member works.
 *
 * @param retries how often a failed handler is tried again; {@link #FOREVER} for no limit
 * @param deadLetters whether an item that has run out of retries is handed over, or stops the
 *     member
 * @param resumeFrom asked at each takeover of a transactional group; it blocks, and may have none
 */
public record Policy(
    int concurrency,
    int maxBatchSize,
    Duration lease,
    Duration timeout,
    int retries,
    Duration firstBackoff,
    Duration maxBackoff,
    boolean deadLetters,
    Callable<Optional<Position>> resumeFrom) {
  public static final int FOREVER = Integer.MAX_VALUE;

  /** Doubles with each failure up to the cap, less a random part of up to a half. */
  long backoffNanos(int failures, RandomGenerator random) {
    double full =
        Math.min(
            (double) maxBackoff.toNanos(),
            Math.scalb((double) firstBackoff.toNanos(), Math.min(failures - 1, 62)));
    return (long) (full * (1 - random.nextDouble() / 2));
  }
}
