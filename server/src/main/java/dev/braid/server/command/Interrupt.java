package dev.braid.server.command;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

/** Ctrl-C. It ends the process at once, unless the command has asked for time to stop. */
final class Interrupt {
  /** A write to a pipe that nobody reads never returns, so the wait has an end. */
  static final Duration GRACE = Duration.ofSeconds(10);

  private final CompletableFuture<Void> requested = new CompletableFuture<>();
  private final CountDownLatch finished = new CountDownLatch(1);
  private volatile boolean watched;

  /** From now on, Ctrl-C waits for the command to return. The future completes at Ctrl-C. */
  CompletableFuture<Void> watch() {
    watched = true;
    return requested.copy();
  }

  /** Asks the command to stop, and returns when the process may end. */
  void request() {
    requested.complete(null);
    if (watched) {
      var unused = Uninterruptibles.awaitUninterruptibly(finished, GRACE);
    }
  }

  void finished() {
    finished.countDown();
  }
}
