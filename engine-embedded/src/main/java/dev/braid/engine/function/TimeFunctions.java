package dev.braid.engine.function;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.braid.engine.value.Kind.INSTANT;
import static dev.braid.engine.value.Kind.NUMBER;
import static dev.braid.engine.value.Kind.TEXT;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Multimap;
import dev.braid.core.schema.Spelling;
import dev.braid.core.type.DataType;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.value.Typing;
import java.math.RoundingMode;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The functions on instants. Their calendar is ISO's, in UTC unless a zone is named. */
final class TimeFunctions {
  private static final DateTimeFormatter PLAIN = pattern("yyyy-MM-dd HH:mm:ss.SSS");

  private static final Map<String, TemporalField> FIELDS =
      Map.of(
          "YEAR", ChronoField.YEAR,
          "MONTH", ChronoField.MONTH_OF_YEAR,
          "WEEK", IsoFields.WEEK_OF_WEEK_BASED_YEAR,
          "DAYOFYEAR", ChronoField.DAY_OF_YEAR,
          "DAYOFMONTH", ChronoField.DAY_OF_MONTH,
          "DAYOFWEEK", ChronoField.DAY_OF_WEEK,
          "HOUR", ChronoField.HOUR_OF_DAY,
          "MINUTE", ChronoField.MINUTE_OF_HOUR,
          "SECOND", ChronoField.SECOND_OF_MINUTE);

  private static final Map<String, ChronoUnit> UNITS =
      ImmutableMap.of(
          "YEAR", ChronoUnit.YEARS,
          "MONTH", ChronoUnit.MONTHS,
          "WEEK", ChronoUnit.WEEKS,
          "DAY", ChronoUnit.DAYS,
          "HOUR", ChronoUnit.HOURS,
          "MINUTE", ChronoUnit.MINUTES,
          "SECOND", ChronoUnit.SECONDS,
          "MILLISECOND", ChronoUnit.MILLIS);

  private TimeFunctions() {}

  static void addTo(Multimap<String, Builtin> all) {
    FIELDS.forEach(
        (name, field) ->
            all.put(name, Builtin.of(Typing.INTEGER, in -> in.utc(0).get(field), INSTANT)));
    for (DataType type : List.of(Typing.DATE, Typing.TIME, Typing.TIMESTAMP)) {
      all.put("TO_" + type, Builtin.of(type, TimeFunctions::parse, TEXT, TEXT, TEXT).requiring(1));
    }
    all.put(
        "TO_CHAR", Builtin.of(Typing.VARCHAR, TimeFunctions::format, INSTANT, TEXT).requiring(1));
    all.put(
        "TIME_BUCKET",
        Builtin.of(
            Typing.TIMESTAMP,
            in -> Buckets.start(in.pattern(0, Long.class, Buckets::width), (Instant) in.get(1)),
            TEXT,
            INSTANT));
    NumberFunctions.ROUNDINGS.forEach(
        (name, mode) ->
            all.put(
                name,
                Builtin.typed(type -> type, in -> round(in, mode), INSTANT, TEXT, NUMBER)
                    .requiring(2)));
  }

  /** With no pattern, the text is read as a column would read it. */
  private static Object parse(Operands in) {
    if (!in.has(1)) {
      return in.text(0);
    }
    TemporalAccessor parsed =
        in.pattern(1, DateTimeFormatter.class, TimeFunctions::pattern).parse(in.text(0));
    LocalDate date = parsed.query(TemporalQueries.localDate());
    if (date == null) {
      date = LocalDate.EPOCH;
      for (ChronoField field :
          List.of(ChronoField.YEAR, ChronoField.MONTH_OF_YEAR, ChronoField.DAY_OF_MONTH)) {
        date = parsed.isSupported(field) ? date.with(field, parsed.getLong(field)) : date;
      }
    }
    LocalTime time = parsed.query(TemporalQueries.localTime());
    checkArgument(time != null || !parsed.isSupported(ChronoField.HOUR_OF_AMPM));
    ZoneId zone = parsed.query(TemporalQueries.zone());
    return date.atTime(time == null ? LocalTime.MIDNIGHT : time)
        .atZone(zone == null ? ZoneId.of(in.text(2, "Z"), ZoneId.SHORT_IDS) : zone);
  }

  private static String format(Operands in) {
    return (in.has(1) ? in.pattern(1, DateTimeFormatter.class, TimeFunctions::pattern) : PLAIN)
        .format(in.utc(0).atZone(ZoneId.of("GMT")));
  }

  /** Strict, so that February 30 is an error; that needs an era for {@code yyyy}. */
  private static DateTimeFormatter pattern(String text) {
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendPattern(text)
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(Locale.US)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  /** To a multiple of a unit, counted from 1970, or for weeks from the Monday before it. */
  private static LocalDateTime round(Operands in, RoundingMode mode) {
    ChronoUnit unit = UNITS.get(in.text(1).toUpperCase(Locale.ROOT));
    if (unit == null) {
      throw ErrorCode.ILLEGAL_DATA.exception(
          "There is no such unit of time." + Spelling.advice(in.text(1), UNITS.keySet()));
    }
    int step = in.integer(2, 1);
    checkArgument(step > 0);
    LocalDateTime time = in.utc(0);
    LocalDateTime origin =
        (unit == ChronoUnit.WEEKS ? LocalDate.EPOCH.with(DayOfWeek.MONDAY) : LocalDate.EPOCH)
            .atStartOfDay();
    LocalDateTime floor = origin.plus(Math.floorDiv(unit.between(origin, time), step) * step, unit);
    floor = floor.isAfter(time) ? floor.minus(step, unit) : floor;
    LocalDateTime next = floor.plus(step, unit);
    return switch (mode) {
      case CEILING -> floor.equals(time) ? floor : next;
      case HALF_UP ->
          Duration.between(floor, time).compareTo(Duration.between(time, next)) < 0 ? floor : next;
      default -> floor;
    };
  }
}
