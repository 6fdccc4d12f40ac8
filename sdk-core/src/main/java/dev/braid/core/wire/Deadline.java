package dev.braid.core.wire;

import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Closes a connection if some work on it takes too long, and then reports that as a timeout. */
final class Deadline implements AutoCloseable {
  /** Whether the time ran out. Completing it takes its timer away. */
  private final CompletableFuture<Boolean> passed = new CompletableFuture<>();

  /** With no limit it starts no timer, which would cost more than a short call. */
  Deadline(HttpLine line, @Nullable Duration limit) {

    if (limit != null) {
      var unused =
          passed
              .completeOnTimeout(true, limit.toNanos(), TimeUnit.NANOSECONDS)
              .thenAccept(
                  late -> {
                    if (late) {
                      line.close();
                    }
                  });
    }
  }

  @Override
  public void close() throws SocketTimeoutException {
    if (!passed.complete(false)) {
      throw new SocketTimeoutException("The time ran out.");
    }
  }
}
