package dev.braid.core.time;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.regex.Pattern;

/** Reads an instant from text, in the forms that people type. */
public final class Instants {
  private static final DateTimeFormatter FORMS =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendPattern("['T'][' ']")
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .optionalStart()
          .appendPattern("[' ']")
          .parseLenient()
          .appendOffset("+HH", "Z")
          .optionalEnd()
          .optionalEnd()
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private static final Pattern COMPACT_OFFSET =
      Pattern.compile("(?<=:\\d\\d)(.*[+-]\\d\\d)(\\d\\d)$");

  private static final DateTimeFormatter MILLISECONDS =
      new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

  private Instants() {}

  /** ISO-8601 in UTC with three digits of fraction, so that the texts align and sort. */
  public static String format(Instant instant) {
    return MILLISECONDS.format(instant);
  }

  /**
   * Parses a date, or a date and time joined by {@code T} or a space. With no offset it is UTC.
   *
   * @throws DateTimeException if the text has none of these forms
   */
  public static Instant parse(String text) {
    TemporalAccessor parsed;
    try {
      parsed = FORMS.parse(COMPACT_OFFSET.matcher(text.strip()).replaceFirst("$1:$2"));
    } catch (DateTimeException e) {
      // Only a text of the right form has a cause, which names the field that is out of range.
      throw new DateTimeException(
          "Not an instant"
              + (e.getCause() instanceof DateTimeException field ? ": " + field.getMessage() : "")
              + ". Write it as 2024-01-15, 2024-01-15 09:30:00 or 2024-01-15T09:30:00+01:00.",
          e);
    }
    LocalTime time = parsed.query(TemporalQueries.localTime());
    ZoneOffset offset = parsed.query(TemporalQueries.offset());
    return LocalDate.from(parsed)
        .atTime(time == null ? LocalTime.MIDNIGHT : time)
        .toInstant(offset == null ? ZoneOffset.UTC : offset);
  }
}
