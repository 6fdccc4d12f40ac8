package dev.braid.server.text;

import java.time.Duration;
import java.util.HexFormat;

/** Makes text from a database safe to show, and measures it. */
public final class Printable {
  private static final char FIRST_NON_ASCII = 0x7F;

  private Printable() {}

  /** As {@link #escape}, with backslashes doubled, so that no two values look the same. */
  public static String escapeValue(String text) {
    return escape(text.replace("\\", "\\\\"));
  }

  /** Spells out the characters that would break a line, steer a terminal or reorder the text. */
  public static String escape(String text) {
    int start = 0;
    while (start < text.length() && !isControl(text.charAt(start))) {
      start++;
    }
    if (start == text.length()) {
      return text;
    }
    StringBuilder safe = new StringBuilder(text.length() + 8).append(text, 0, start);
    for (int i = start; i < text.length(); i++) {
      char next = text.charAt(i);
      switch (next) {
        case '\n' -> safe.append("\\n");
        case '\r' -> safe.append("\\r");
        case '\t' -> safe.append("\\t");
        default -> safe.append(isControl(next) ? "\\u" + HexFormat.of().toHexDigits(next) : next);
      }
    }
    return safe.toString();
  }

  /** Beside the control characters: line separators, and the overrides of writing direction. */
  private static boolean isControl(char c) {
    return Character.isISOControl(c)
        || (c >= 0x2028 && c <= 0x202E)
        || (c >= 0x2066 && c <= 0x2069);
  }

  /** Cuts text that is longer than a limit, and says how much is left out. */
  public static String abridge(String text, int limit) {
    if (text.length() <= limit) {
      return text;
    }
    int end = Character.isHighSurrogate(text.charAt(limit - 1)) ? limit - 1 : limit;
    return text.substring(0, end) + "… (" + text.codePointCount(end, text.length()) + " more)";
  }

  /** A count and its noun, such as "1 row" or "2 rows". */
  public static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  /** A duration in its largest unit that it has at least two of. */
  public static String duration(Duration time) {
    if (time.toDays() >= 2) {
      return time.toDays() + " d";
    } else if (time.toHours() >= 2) {
      return time.toHours() + " h";
    } else if (time.toMinutes() >= 2) {
      return time.toMinutes() + " min";
    }
    return time.toSeconds() >= 2 ? time.toSeconds() + " s" : time.toMillis() + " ms";
  }

  /** The terminal columns that text takes. */
  public static int width(String text) {
    int width = 0;
    for (int i = 0; i < text.length(); ) {
      int next = text.codePointAt(i);
      width += next < FIRST_NON_ASCII ? 1 : width(next);
      i += Character.charCount(next);
    }
    return width;
  }

  private static int width(int c) {
    int type = Character.getType(c);
    if (type == Character.NON_SPACING_MARK
        || type == Character.ENCLOSING_MARK
        || type == Character.FORMAT) {
      return 0;
    }
    boolean eastAsian =
        Character.isIdeographic(c)
            || (c >= 0x2E80 && c <= 0xA4CF)
            || (c >= 0xAC00 && c <= 0xD7A3)
            || (c >= 0xFF00 && c <= 0xFF60);
    boolean emoji = c >= 0x1F300 && c <= 0x1FAFF;
    return eastAsian || emoji ? 2 : 1;
  }
}
