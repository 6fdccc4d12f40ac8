package dev.braid.engine.syntax;

import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.error.Location;

/** How large a statement may be. */
public final class SyntaxLimits {
  public static final int CHARACTERS = 16 << 20;
  public static final int TOKENS = 1_000_000;
  public static final int NESTING = 200;
  public static final int PARAMETERS = 500_000;

  /** The length of a name or a number. */
  public static final int WORD = 1000;

  private SyntaxLimits() {}

  static EngineException tooLong() {
    return ErrorCode.TOO_COMPLEX.exception(
        "The statement is over the limit of "
            + CHARACTERS
            + " characters or "
            + TOKENS
            + " tokens. Cut it into several, or pass its values as parameters.");
  }

  static EngineException tooDeep(Location at) {
    return ErrorCode.TOO_COMPLEX.at(
        at, "The expression is over the nesting limit of " + NESTING + ". Write it flatter.");
  }
}
