package dev.braid.core.simulation;

import dev.braid.core.time.Hlc;
import java.time.Instant;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/** Simulated time, and the one source of chance. */
public final class World {
  public static final long MILLI = 1_000_000;

  private record Step(long at, long order, Runnable action) {}

  public final SplittableRandom random;
  private final Queue<Step> steps =
      new PriorityQueue<>(Comparator.comparingLong(Step::at).thenComparingLong(Step::order));
  private long now;
  private long scheduled;
  private long lastTimestamp;
  private long lastLsn;

  /** Whether calls may fail, stall and lose their replies. */
  public boolean faulty;

  public World(long seed) {
    random = new SplittableRandom(seed);
    lastTimestamp = Hlc.startOf(millis()).value();
  }

  public long now() {
    return now;
  }

  public long millis() {
    return 1_000_000 + now / MILLI;
  }

  public boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  public boolean fault(double probability) {
    return faulty && chance(probability);
  }

  public void after(long nanos, Runnable action) {
    steps.add(new Step(now + nanos, scheduled++, action));
  }

  /** Schedules an action at a random time up to so many milliseconds from now. */
  public void within(long millis, Runnable action) {
    after(1 + random.nextLong(millis * MILLI), action);
  }

  /** Runs until a condition holds, and says whether it did within so many milliseconds. */
  public boolean runUntil(long millis, BooleanSupplier condition) {
    long end = now + millis * MILLI;
    while (!condition.getAsBoolean()) {
      if (steps.isEmpty() || steps.element().at > end) {
        now = end;
        return false;
      }
      Step step = steps.remove();
      now = step.at;
      step.action.run();
    }
    return true;
  }

  public void run(long millis) {
    runUntil(millis, () -> false);
  }

  /** The database's resolved timestamp. */
  public Hlc resolved() {
    lastTimestamp = Math.max(lastTimestamp, Hlc.startOf(millis()).value());
    return new Hlc(lastTimestamp);
  }

  public Hlc nextTimestamp() {
    lastTimestamp = resolved().value() + 1;
    return new Hlc(lastTimestamp);
  }

  /** Starts a new millisecond, as a split or merge does. */
  Instant nextMillisecond() {
    lastTimestamp = Hlc.startOf(resolved().epochMilli() + 1).value();
    return new Hlc(lastTimestamp).toInstant();
  }

  long nextLsn() {
    return ++lastLsn;
  }
}
