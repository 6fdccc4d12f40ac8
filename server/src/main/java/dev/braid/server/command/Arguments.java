package dev.braid.server.command;

import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.Start;
import dev.braid.core.time.Durations;
import dev.braid.core.time.Instants;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Locale;
import picocli.CommandLine.TypeConversionException;

/** Reads the values that several commands take. */
final class Arguments {
  static final String START =
      "earliest, now, snapshot, an instant such as 2025-01-15T09:30:00Z, or a position";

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
    try {
      return Durations.parse(text);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(e.getMessage());
    }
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
