package dev.braid.engine.expression;

import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.value.TextLimits;
import java.util.Arrays;

/** A pattern of LIKE. Matching never recurses, and goes back only to the last wildcard. */
final class LikePattern {
  private static final int ANY_RUN = -1;
  private static final int ANY_ONE = -2;

  private final int[] parts;
  private final boolean anyCase;

  LikePattern(String pattern, int escape, boolean anyCase) {
    this.anyCase = anyCase;
    int[] points = pattern.codePoints().toArray();
    int count = 0;
    for (int i = 0; i < points.length; i++) {
      int point = points[i];
      int next = i + 1 < points.length ? points[i + 1] : 0;
      if (point == escape && (next == '%' || next == '_' || next == escape)) {
        points[count++] = fold(next);
        i++;
      } else if (point == '%' || point == '_') {
        points[count++] = point == '%' ? ANY_RUN : ANY_ONE;
      } else {
        points[count++] = fold(point);
      }
    }
    parts = Arrays.copyOf(points, count);
  }

  /** What every match starts with. */
  String prefix() {
    int length = 0;
    while (!anyCase && length < parts.length && parts[length] >= 0) {
      length++;
    }
    return new String(parts, 0, length);
  }

  boolean matches(String text) {
    int part = 0;
    int retryPart = -1;
    int retryAt = 0;
    long stepsLeft = TextLimits.stepsFor(text);
    for (int at = 0; at < text.length(); ) {
      if (--stepsLeft < 0) {
        throw ErrorCode.LIMIT_EXCEEDED.exception(
            "The LIKE pattern takes too many steps on this text. Shorten it, or use INSTR.");
      }
      int point = text.codePointAt(at);
      if (part < parts.length && parts[part] == ANY_RUN) {
        retryPart = ++part;
        retryAt = at;
      } else if (part < parts.length && (parts[part] == ANY_ONE || parts[part] == fold(point))) {
        part++;
        at += Character.charCount(point);
      } else if (retryPart < 0) {
        return false;
      } else {
        part = retryPart;
        retryAt = text.offsetByCodePoints(retryAt, 1);
        at = retryAt;
      }
    }
    while (part < parts.length && parts[part] == ANY_RUN) {
      part++;
    }
    return part == parts.length;
  }

  private int fold(int point) {
    return anyCase ? Character.toLowerCase(Character.toUpperCase(point)) : point;
  }
}
