package dev.braid.engine.upkeep;

import java.time.Clock;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs a task at the earliest of the times that it was set to. */
final class Alarm {
  /** What falls due in a trickle is dealt with in batches. */
  private static final long LEAST_DELAY_MILLIS = 5;

  private final ScheduledExecutorService threads;
  private final Clock clock;
  private final Runnable task;
  private long setFor = Long.MAX_VALUE;
  private @Nullable Future<?> ringing;
  private boolean stopped;

  Alarm(ScheduledExecutorService threads, Clock clock, Runnable task) {
    this.threads = threads;
    this.clock = clock;
    this.task = task;
  }

  synchronized void set(long epochMilli) {
    if (!stopped && epochMilli < setFor) {
      cancel();
      setFor = epochMilli;
      ringing =
          threads.schedule(
              this::ring,
              Math.max(LEAST_DELAY_MILLIS, epochMilli - clock.millis()),
              TimeUnit.MILLISECONDS);
    }
  }

  private void ring() {
    synchronized (this) {
      setFor = Long.MAX_VALUE;
    }
    task.run();
  }

  synchronized void stop() {
    stopped = true;
    cancel();
  }

  private void cancel() {
    if (ringing != null) {
      ringing.cancel(false);
    }
  }
}
