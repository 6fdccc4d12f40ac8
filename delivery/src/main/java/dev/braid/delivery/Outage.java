package dev.braid.delivery;

import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A failure that may pass. */
public final class Outage extends IOException {
  private static final long serialVersionUID = 1;

  private final Duration leastWait;

  /** The next try is no sooner than the wait, whatever the backoff. */
  public Outage(String message, Duration leastWait, @Nullable Throwable cause) {
    super(message, cause);
    this.leastWait = leastWait;
  }

  Duration leastWait() {
    return leastWait;
  }
}
