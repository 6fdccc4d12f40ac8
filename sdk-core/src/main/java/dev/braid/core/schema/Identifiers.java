package dev.braid.core.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** SQL's rules for names: bare ones fold to upper case, and quoted ones stay as they are. */
public final class Identifiers {
  private static final Pattern PART =
      Pattern.compile(
          "\\G\\s*(?:\"((?:[^\"]++|\"\")++)\"|([\\p{L}_][\\p{L}\\p{N}_$]*+))\\s*(\\.(?!$)|$)");

  private Identifiers() {}

  /** The parts of a dotted name such as {@code sales."Orders"}, or none if it is not a name. */
  public static List<String> parse(String text) {
    List<String> parts = new ArrayList<>();
    for (Matcher part = PART.matcher(text); part.find(); ) {
      parts.add(
          part.group(1) == null
              ? part.group(2).toUpperCase(Locale.ROOT)
              : part.group(1).replace("\"\"", "\""));
      if (part.group(3).isEmpty()) {
        return parts;
      }
    }
    return List.of();
  }

  /** A name as SQL text that can only be that name. */
  public static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
