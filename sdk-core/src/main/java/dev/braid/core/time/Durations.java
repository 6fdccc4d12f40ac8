package dev.braid.core.time;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads lengths of time as people write them. */
public final class Durations {
  private static final Pattern FORM =
      Pattern.compile(
          "(\\d{1,9})\\s*(?:(ms|s|m|h|d|w)|(millisecond|second|sec|minute|min|hour|day|week)s?)");

  private Durations() {}

  /** Whether {@link #parse} reads a text. */
  public static boolean isOne(String text) {
    return FORM.matcher(text.strip().toLowerCase(Locale.ROOT)).matches();
  }

  /**
   * Reads text such as {@code 500ms}, {@code 7d} or {@code 5 minutes}.
   *
   * @throws IllegalArgumentException if it is no such text
   */
  public static Duration parse(String text) {
    Matcher parts = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
    checkArgument(
        parts.matches(),
        "'%s' is not a duration. Write it as 500ms, 5s, 30m, 12h, 7d or 5 minutes",
        text);
    ChronoUnit unit =
        switch (Objects.requireNonNullElse(parts.group(2), parts.group(3))) {
          case "ms", "millisecond" -> ChronoUnit.MILLIS;
          case "s", "sec", "second" -> ChronoUnit.SECONDS;
          case "m", "min", "minute" -> ChronoUnit.MINUTES;
          case "h", "hour" -> ChronoUnit.HOURS;
          case "d", "day" -> ChronoUnit.DAYS;
          default -> ChronoUnit.WEEKS;
        };
    return unit.getDuration().multipliedBy(Long.parseLong(parts.group(1)));
  }
}
