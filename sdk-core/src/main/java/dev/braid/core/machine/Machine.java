package dev.braid.core.machine;

/**
 * Logic with no threads and no I/O. A runtime gives it one input at a time, and after each one asks
 * what it wants done. Time is nanoseconds from a clock that starts at zero and never goes back.
 */
public interface Machine {
  void poll(Outbox outbox);

  /** A stream that is watched may have more to read. */
  void wake();

  /** A command failed for good, and the command did not take the failure. */
  void fail(Throwable cause);
}
