package dev.braid.reactor;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import reactor.core.scheduler.Schedulers;

/**
 * Gives "now" its meaning. A caller expects to see every change that it makes after subscribing,
 * but streams are opened on another thread. So the caller waits for that if its thread may block,
 * and otherwise the start is put back by the time that has passed.
 */
final class Opening {
  private static final Duration MAX_WAIT = Duration.ofSeconds(5);

  private final CountDownLatch done = new CountDownLatch(1);
  private volatile long returnedAt = -1;

  /** Called by the subscribing thread, last. */
  void await() {
    if (!Schedulers.isInNonBlockingThread()) {
      var unused = Uninterruptibles.awaitUninterruptibly(done, MAX_WAIT);
    }
    returnedAt = Client.now();
  }

  void finish() {
    done.countDown();
  }

  /** How long ago the subscribing thread went on, rounded up; zero if it is still waiting. */
  Duration delay() {
    long at = returnedAt;
    return at < 0 ? Duration.ZERO : Duration.ofNanos(Client.now() - at).plusMillis(1);
  }
}
