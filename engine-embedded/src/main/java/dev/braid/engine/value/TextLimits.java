package dev.braid.engine.value;

import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.syntax.SyntaxLimits;

/** What one computation on text may cost. */
public final class TextLimits {
  private static final int MAX_LENGTH = SyntaxLimits.CHARACTERS;

  private TextLimits() {}

  public static void requireFits(long length) {
    if (length > MAX_LENGTH) {
      throw ErrorCode.LIMIT_EXCEEDED.exception(
          "A computed text is over the limit of " + MAX_LENGTH + " characters.");
    }
  }

  /** How many steps a pattern may take on a text. */
  public static long stepsFor(String text) {
    return 10_000_000 + 100L * text.length();
  }
}
