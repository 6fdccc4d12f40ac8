package dev.braid.core.group.intake;

import dev.braid.core.Position;
import dev.braid.core.time.Backoff;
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

  public long backoffNanos(int failures, RandomGenerator random) {
    return new Backoff(firstBackoff, maxBackoff).nanos(failures, random);
  }
}
