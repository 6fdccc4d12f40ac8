package dev.braid.core.type;

import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.time.Instants;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import tools.jackson.core.JsonGenerator;

/**
 * DATE, TIME and TIMESTAMP. As in Phoenix, all three are instants: DATE and TIME to the
 * millisecond, and TIMESTAMP to the nanosecond. Local dates and times are taken as UTC.
 */
record TemporalForm(Kind kind, boolean signed) implements Form {
  enum Kind {
    DATE,
    TIME,
    TIMESTAMP
  }

  private static final int NANOS_PER_MILLI = 1_000_000;
  private static final Instant FIRST = Instant.ofEpochMilli(Long.MIN_VALUE);
  private static final Instant LAST = Instant.ofEpochMilli(Long.MAX_VALUE);
  private static final DateTimeFormatter IMAGE = withFraction(1);
  private static final DateTimeFormatter ELEMENT = withFraction(3);

  private static DateTimeFormatter withFraction(int leastDigits) {
    return new DateTimeFormatterBuilder()
        .appendPattern("uuuu-MM-dd HH:mm:ss")
        .appendFraction(ChronoField.NANO_OF_SECOND, leastDigits, 9, true)
        .toFormatter(Locale.ROOT);
  }

  @Override
  public Class<?> javaClass() {
    return Instant.class;
  }

  @Override
  public Object coerce(Object value, DataType type) {
    Instant instant = toInstant(value, type);
    if (instant.isBefore(signed ? FIRST : Instant.EPOCH) || instant.isAfter(LAST)) {
      throw ValueException.mismatch("The instant is out of range for " + type + ".");
    }
    return kind == Kind.TIMESTAMP ? instant : instant.truncatedTo(ChronoUnit.MILLIS);
  }

  @SuppressWarnings("JavaUtilDate") // JDBC's DATE and TIME refuse toInstant().
  private static Instant toInstant(Object value, DataType type) {
    if (value instanceof Instant instant) {
      return instant;
    } else if (value instanceof java.sql.Timestamp timestamp) {
      return timestamp.toInstant();
    } else if (value instanceof java.util.Date date) {
      return Instant.ofEpochMilli(date.getTime());
    } else if (value instanceof LocalDateTime local) {
      return local.toInstant(ZoneOffset.UTC);
    } else if (value instanceof LocalDate date) {
      return date.atStartOfDay().toInstant(ZoneOffset.UTC);
    } else if (value instanceof LocalTime time) {
      return time.atDate(LocalDate.EPOCH).toInstant(ZoneOffset.UTC);
    } else if (value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
      return Instant.from((TemporalAccessor) value);
    } else if (value instanceof String text) {
      try {
        return Instants.parse(text.indexOf(':') == 2 ? LocalDate.EPOCH + " " + text : text);
      } catch (DateTimeException e) {
        throw ValueException.mismatch(String.valueOf(e.getMessage()));
      }
    }
    throw ValueException.mismatch(value, type.toString());
  }

  /** Milliseconds alone take up to 8 bytes, so a length of 12 tells that nanoseconds follow. */
  @Override
  public void write(Object value, ByteSink out) {
    Instant instant = (Instant) value;
    int nanos = instant.get(ChronoField.NANO_OF_SECOND) % NANOS_PER_MILLI;
    if (nanos == 0) {
      out.putSigned(instant.toEpochMilli());
    } else {
      out.putFixed(instant.toEpochMilli(), 8);
      out.putFixed(nanos, 4);
    }
  }

  @Override
  public Object read(byte[] bytes, int offset, int length) {
    Instant millis = Instant.ofEpochMilli(ByteCursor.signed(bytes, offset, Math.min(length, 8)));
    return length <= 8 ? millis : millis.plusNanos(ByteCursor.signed(bytes, offset + 8, 4));
  }

  @Override
  public void writeKey(Object value, DataType type, ByteSink out) {
    Instant instant = (Instant) value;
    out.putFixed(instant.toEpochMilli() ^ (signed ? Long.MIN_VALUE : 0), 8);
    if (kind == Kind.TIMESTAMP) {
      out.putFixed(instant.get(ChronoField.NANO_OF_SECOND) % NANOS_PER_MILLI, 4);
    }
  }

  @Override
  public Object parseJson(String text) {
    return Instant.parse(text);
  }

  /** Phoenix's short text where it says everything, and else the whole instant. */
  @Override
  public void writeImage(Object value, JsonGenerator out) {
    LocalDateTime utc = LocalDateTime.ofInstant((Instant) value, ZoneOffset.UTC);
    if (imagesAsNumber() && utc.get(ChronoField.NANO_OF_SECOND) % NANOS_PER_MILLI == 0) {
      out.writeNumber(((Instant) value).toEpochMilli());
    } else if (kind == Kind.DATE && utc.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      out.writeString(utc.toLocalDate().toString());
    } else if (kind == Kind.TIME
        && utc.toLocalDate().equals(LocalDate.EPOCH)
        && utc.get(ChronoField.NANO_OF_SECOND) == 0) {
      out.writeString(DateTimeFormatter.ISO_LOCAL_TIME.format(utc));
    } else {
      out.writeString(IMAGE.format(utc));
    }
  }

  /** Phoenix shows UNSIGNED_DATE and UNSIGNED_TIMESTAMP as epoch milliseconds. */
  private boolean imagesAsNumber() {
    return !signed && kind != Kind.TIME;
  }

  @Override
  public Object parseImage(String text, ImageDialect dialect) {
    if (imagesAsNumber() && text.indexOf(' ') < 0) {
      return Instant.ofEpochMilli(Long.parseLong(text));
    }
    int space = text.indexOf(' ');
    if (space < 0) {
      // Only a part is left of such a value, so no zone can restore the instant.
      return kind == Kind.TIME ? LocalTime.parse(text) : LocalDate.parse(text);
    }
    LocalDateTime local = LocalDateTime.parse(text, IMAGE);
    ZoneId zone = dialect.phoenixZone();
    if (zone == null) {
      return local;
    }
    // Phoenix prints with this calendar, which differs from java.time's for old dates.
    Calendar calendar = new GregorianCalendar(TimeZone.getTimeZone(zone), Locale.ROOT);
    calendar.clear();
    calendar.set(
        local.getYear(),
        local.getMonthValue() - 1,
        local.getDayOfMonth(),
        local.getHour(),
        local.getMinute(),
        local.getSecond());
    return calendar.toInstant().plusNanos(local.getNano());
  }

  @Override
  public String formatElement(Object value) {
    return "'" + ELEMENT.format(LocalDateTime.ofInstant((Instant) value, ZoneOffset.UTC)) + "'";
  }
}
