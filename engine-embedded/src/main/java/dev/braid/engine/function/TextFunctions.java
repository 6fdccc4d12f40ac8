package dev.braid.engine.function;

import static dev.braid.engine.value.Kind.BYTES;
import static dev.braid.engine.value.Kind.NUMBER;
import static dev.braid.engine.value.Kind.TEXT;
import static dev.braid.engine.value.Typing.BOOLEAN;
import static dev.braid.engine.value.Typing.INTEGER;
import static dev.braid.engine.value.Typing.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Multimap;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.value.TextLimits;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The functions on text. Lengths and places count code points, from 1. */
final class TextFunctions {
  private static final CharMatcher SPACE = CharMatcher.is(' ');

  private TextFunctions() {}

  static void addTo(Multimap<String, Builtin> all) {
    all.put("UPPER", Builtin.of(VARCHAR, in -> in.text(0).toUpperCase(Locale.ROOT), TEXT));
    all.put("LOWER", Builtin.of(VARCHAR, in -> in.text(0).toLowerCase(Locale.ROOT), TEXT));
    all.put("TRIM", Builtin.of(VARCHAR, in -> SPACE.trimFrom(in.text(0)), TEXT));
    all.put("LTRIM", Builtin.of(VARCHAR, in -> SPACE.trimLeadingFrom(in.text(0)), TEXT));
    all.put("RTRIM", Builtin.of(VARCHAR, in -> SPACE.trimTrailingFrom(in.text(0)), TEXT));
    all.put("REVERSE", Builtin.of(VARCHAR, in -> new StringBuilder(in.text(0)).reverse(), TEXT));
    all.put("LENGTH", Builtin.of(INTEGER, in -> length(in.text(0)), TEXT));
    all.put("OCTET_LENGTH", Builtin.of(INTEGER, in -> ((byte[]) in.get(0)).length, BYTES));
    all.put("OCTET_LENGTH", Builtin.of(INTEGER, in -> in.text(0).getBytes(UTF_8).length, TEXT));
    all.put("SUBSTR", Builtin.of(VARCHAR, TextFunctions::part, TEXT, NUMBER, NUMBER).requiring(2));
    all.put("INSTR", Builtin.of(INTEGER, TextFunctions::place, TEXT, TEXT));
    all.put("LPAD", Builtin.of(VARCHAR, TextFunctions::pad, TEXT, NUMBER, TEXT).requiring(2));
    all.put("REGEXP_LIKE", Builtin.of(BOOLEAN, in -> search(in, Matcher::matches), TEXT, TEXT));
    all.put(
        "REGEXP_SUBSTR",
        Builtin.of(
            VARCHAR, in -> search(in, found -> found.find() ? found.group() : ""), TEXT, TEXT));
    all.put(
        "REGEXP_REPLACE",
        Builtin.of(
                VARCHAR,
                in -> search(in, found -> replace(found, in.text(2, ""))),
                TEXT,
                TEXT,
                TEXT)
            .requiring(2));
  }

  private static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  /** A start of 0 is the first character, and a negative one counts from the end. */
  private static String part(Operands in) {
    String text = in.text(0);
    int size = length(text);
    int start = in.integer(1);
    int from = start < 0 ? size + start : Math.max(start - 1, 0);
    if (from < 0 || from >= size) {
      return "";
    }
    int begin = text.offsetByCodePoints(0, from);
    int count = Math.max(0, Math.min(in.integer(2, size), size - from));
    return text.substring(begin, text.offsetByCodePoints(begin, count));
  }

  private static int place(Operands in) {
    int index = in.text(0).indexOf(in.text(1));
    return index < 0 ? 0 : in.text(0).codePointCount(0, index) + 1;
  }

  private static String pad(Operands in) {
    int size = Math.max(0, in.integer(1));
    TextLimits.requireFits(size);
    int missing = size - length(in.text(0));
    if (missing <= 0) {
      return head(in.text(0), size);
    }
    String fill = in.text(2, " ");
    return head(fill.repeat(missing / length(fill) + 1), missing) + in.text(0);
  }

  private static String head(String text, int count) {
    return text.substring(0, text.offsetByCodePoints(0, count));
  }

  private static String replace(Matcher found, String replacement) {
    StringBuilder result = new StringBuilder();
    while (found.find()) {
      try {
        found.appendReplacement(result, replacement);
      } catch (IndexOutOfBoundsException e) {
        throw new IllegalArgumentException("No such group.", e);
      }
      TextLimits.requireFits(result.length());
    }
    return found.appendTail(result).toString();
  }

  /** Java's matcher can take exponential time, and recurses on repeated groups. */
  private static Object search(Operands in, Function<Matcher, Object> use) {
    try {
      return use.apply(
          in.pattern(1, Pattern.class, Pattern::compile).matcher(new Metered(in.text(0))));
    } catch (StackOverflowError e) {
      throw tooHard();
    }
  }

  private static EngineException tooHard() {
    return ErrorCode.LIMIT_EXCEEDED.exception(
        "The regular expression takes too many steps on this text. Write it with fewer repeated groups.");
  }

  /** A text that allows only so many looks at it. */
  private static final class Metered implements CharSequence {
    private final String text;
    private long looksLeft;

    Metered(String text) {
      this.text = text;
      this.looksLeft = TextLimits.stepsFor(text);
    }

    @Override
    public char charAt(int index) {
      if (--looksLeft < 0) {
        throw tooHard();
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.substring(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
