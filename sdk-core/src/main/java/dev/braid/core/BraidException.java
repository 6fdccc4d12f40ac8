package dev.braid.core;

import org.jspecify.annotations.Nullable;

/** A failure that trying again will not mend. The message names the cause and the remedy. */
public class BraidException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public BraidException(String message) {
    super(message);
  }

  public BraidException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
