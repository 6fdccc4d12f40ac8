package dev.braid.delivery;

import com.google.common.collect.Comparators;
import com.google.common.math.IntMath;
import dev.braid.core.delivery.DeliveryStatus;
import dev.braid.core.time.Backoff;
import java.time.Duration;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Spaces out the tries of a target that is down. While it is closed, a failure is retried after a
 * backoff. After too many in a row it opens, and lets through only single probes, seconds apart,
 * until one succeeds. Thread-safe.
 */
final class Circuit {
  private static final Duration LEAST_OPEN = Duration.ofSeconds(1);

  private final int retries;
  private final RandomGenerator random;
  private int failures;
  private @Nullable String lastError;

  Circuit(int retries, RandomGenerator random) {
    this.retries = retries;
    this.random = random;
  }

  synchronized void onSuccess() {
    failures = 0;
  }

  /** Returns how long to wait before the next try. */
  synchronized Duration onFailure(String error, Duration leastWait) {
    lastError = error;
    failures = IntMath.saturatedAdd(failures, 1);
    Duration wait =
        Comparators.max(leastWait, Duration.ofNanos(Backoff.DEFAULT.nanos(failures, random)));
    return failures > retries ? Comparators.max(wait, LEAST_OPEN) : wait;
  }

  synchronized DeliveryStatus status() {
    return new DeliveryStatus(
        failures == 0
            ? DeliveryStatus.State.RUNNING
            : failures > retries
                ? DeliveryStatus.State.CIRCUIT_OPEN
                : DeliveryStatus.State.RETRYING,
        lastError);
  }
}
