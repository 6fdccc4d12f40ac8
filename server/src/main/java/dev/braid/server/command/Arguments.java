package dev.braid.server.command;

import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.Start;
import dev.braid.core.time.Instants;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Reads the values that several commands take. */
final class Arguments {
  static final String START =
      "earliest, now, snapshot, an instant such as 2025-01-15T09:30:00Z, or a position";

  private static final Pattern DURATION = Pattern.compile("(\\d{1,9}) ?(ms|s|m|h|d)");
  private static final Map<String, ChronoUnit> UNITS =
      Map.of(
          "ms",
          ChronoUnit.MILLIS,
          "s",
          ChronoUnit.SECONDS,
          "m",
          ChronoUnit.MINUTES,
          "h",
          ChronoUnit.HOURS,
          "d",
          ChronoUnit.DAYS);

  private Arguments() {}

  static Start start(String argument) {
    String text = argument.strip();
    try {
      return switch (text.toLowerCase(Locale.ROOT)) {
        case "earliest" -> Start.earliest();
        case "now" -> Start.now();
        case "snapshot" -> Start.snapshot();
        default ->
            text.startsWith("braid")
                ? Start.after(Position.parse(text))
                : Start.at(Instants.parse(text));
      };
    } catch (BraidException e) {
      throw new TypeConversionException(e.getMessage());
    } catch (DateTimeException e) {
      throw new TypeConversionException("'" + text + "' is not a start. Write " + START);
    }
  }

  static Duration duration(String text) {
    Matcher parts = DURATION.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw new TypeConversionException(
          "'" + text + "' is not a duration. Write it as 500ms, 5s, 30m, 12h or 7d");
    }
    return Duration.of(Long.parseLong(parts.group(1)), UNITS.get(parts.group(2)));
  }

  static ZoneId zone(String text) {
    try {
      return ZoneId.of(text);
    } catch (DateTimeException e) {
      throw new TypeConversionException(
          "'" + text + "' is not a time zone. Write it as UTC, Asia/Kolkata or +05:30");
    }
  }
}
