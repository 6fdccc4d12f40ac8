package dev.braid.core.wire;

import org.jspecify.annotations.Nullable;

/** A call to a server did not get its answer. */
public final class CallFailure extends Exception {
  private static final long serialVersionUID = 1;

  private final transient @Nullable Problem problem;
  private final boolean harmless;

  CallFailure(Problem problem) {
    super(problem.detail());
    this.problem = problem;
    this.harmless = problem.isHarmless();
  }

  CallFailure(String message, boolean harmless, Throwable cause) {
    super(message, cause);
    this.problem = null;
    this.harmless = harmless;
  }

  /** What the server said, or null if it said nothing. */
  public @Nullable Problem problem() {
    return problem;
  }

  /** Whether it is certain that the server did not act on the call. */
  public boolean isHarmless() {
    return harmless;
  }
}
