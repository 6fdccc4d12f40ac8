package dev.braid.engine.error;

import java.util.concurrent.TimeUnit;

/**
 * Stops one run of a statement, when another thread asks or its time is up. The run looks here at
 * each row. A commit or DDL that has begun never looks, and so is never left in doubt.
 */
public final class Cancellation {
  private final int timeoutSeconds;
  private volatile boolean cancelled;
  private volatile Runnable relay = () -> {};
  private long deadline;

  /** Each call that works on the run or its result has this long. With 0 there is no limit. */
  public Cancellation(int timeoutSeconds) {
    this.timeoutSeconds = timeoutSeconds;
  }

  /** For a run with no time limit. */
  public Cancellation() {
    this(0);
  }

  public int timeoutSeconds() {
    return timeoutSeconds;
  }

  /** Any thread may call this. */
  public void cancel() {
    cancelled = true;
    relay.run();
  }

  /** Names what passes a cancel on to where the run takes place. */
  public void relayTo(Runnable remote) {
    relay = remote;
  }

  /** Starts the time of one call. */
  public void begin() {
    if (timeoutSeconds > 0) {
      deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(timeoutSeconds);
    }
    check();
  }

  /** Throws if the run must stop. */
  public void check() {
    if (cancelled) {
      throw ErrorCode.CANCELLED.exception("The statement was cancelled, and has changed nothing.");
    } else if (timeoutSeconds > 0 && System.nanoTime() - deadline > 0) {
      throw ErrorCode.TIMED_OUT.exception(
          "The statement was stopped at its timeout of "
              + timeoutSeconds
              + " s, and has changed nothing. Narrow it, or raise the timeout.");
    }
  }
}
