package dev.braid.core.time;

import java.time.Duration;
import java.util.random.RandomGenerator;

/** The waits between the tries of something that keeps failing. */
public record Backoff(Duration first, Duration cap) {
  public static final Backoff DEFAULT = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(30));

  /** Doubles with each failure up to the cap, less a random part of up to a half. */
  public long nanos(int failures, RandomGenerator random) {
    double full =
        Math.min(
            (double) cap.toNanos(),
            Math.scalb((double) first.toNanos(), Math.min(failures - 1, 62)));
    return (long) (full * (1 - random.nextDouble() / 2));
  }
}
