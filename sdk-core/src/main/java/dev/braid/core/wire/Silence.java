package dev.braid.core.wire;

import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * Notices that a reply has stopped coming. It counts heartbeats that were missed, and not time, so
 * that a pause of this process is not blamed on the network.
 */
final class Silence {
  private final long limit;
  private final CompletableFuture<?> reply;
  private final Consumer<HttpTimeoutException> onSilence;
  private final AtomicLong missed = new AtomicLong();
  private volatile CompletableFuture<Boolean> timer = new CompletableFuture<>();

  Silence(Duration limit, CompletableFuture<?> reply, Consumer<HttpTimeoutException> onSilence) {
    this.limit = limit.dividedBy(Wire.HEARTBEAT);
    this.reply = reply;
    this.onSilence = onSilence;
  }

  /** Watches until the reply is done. */
  void watch() {
    if (!reply.isDone()) {
      awaitBeat();
      // A timer that ran on would keep the reply's bytes.
      var unused = reply.whenComplete((result, failure) -> timer.complete(false));
    }
  }

  void heard() {
    missed.set(0);
  }

  private void awaitBeat() {
    CompletableFuture<Boolean> next = new CompletableFuture<>();
    timer = next;
    var unused =
        next.completeOnTimeout(true, Wire.HEARTBEAT.toMillis(), TimeUnit.MILLISECONDS)
            .thenRun(this::onBeat);
  }

  private void onBeat() {
    if (reply.isDone()) {
      return;
    } else if (missed.incrementAndGet() >= limit) {
      onSilence.accept(new HttpTimeoutException("The server fell silent."));
    } else {
      awaitBeat();
    }
  }
}
