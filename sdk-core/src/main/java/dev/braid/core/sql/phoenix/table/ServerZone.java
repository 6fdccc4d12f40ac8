package dev.braid.core.sql.phoenix.table;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.braid.core.BraidException;
import dev.braid.core.jdbc.Sql;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the zone in which the region servers print a TIMESTAMP. Phoenix does not name it, but an
 * aggregate runs on a server, so one that turns instants into text shows its offsets.
 */
final class ServerZone {
  private static final int FIRST_YEAR = 1901;
  private static final int LAST_YEAR = 2037;
  private static final int INSTANTS_PER_QUERY = 300;

  private final Sql sql;

  /** The servers' offset at each instant that they were asked about, both in milliseconds. */
  private final Map<Long, Long> offsets = new HashMap<>();

  private ServerZone(Sql sql) {
    this.sql = sql;
  }

  /**
   * A zone whose offsets are the servers'.
   *
   * @param given is checked for this year and the last, and believed for the others
   * @throws BraidException if it is not the servers', or none was given and none fits
   */
  static ZoneId find(Sql sql, @Nullable ZoneId given, long now) throws SQLException {
    ServerZone servers = new ServerZone(sql);
    int year = Instant.ofEpochMilli(now).atOffset(ZoneOffset.UTC).getYear();
    servers.ask(LongStream.concat(LongStream.of(now), seasons(year - 1, year)));
    ZoneOffset offset =
        ZoneOffset.ofTotalSeconds((int) (requireNonNull(servers.offsets.get(now)) / 1_000));
    if (given == null) {
      return servers.identify(offset);
    }
    if (!servers.fits(given)) {
      throw new BraidException(
          "The region servers are not in the zone "
              + given
              + ", so each TIMESTAMP would be misread. Their offset is now "
              + ZoneId.ofOffset("UTC", offset)
              + ". Correct SourceSettings.withServerZone (or the command's --server-zone), or leave it out.");
    }
    return given;
  }

  /** Zones that agree in every season can still differ in the day or hour of a change. */
  private ZoneId identify(ZoneOffset offset) throws SQLException {
    ask(seasons(FIRST_YEAR, LAST_YEAR));
    List<ZoneId> alike =
        Stream.concat(
                Stream.of(offset), ZoneId.getAvailableZoneIds().stream().sorted().map(ZoneId::of))
            .filter(this::fits)
            .toList();
    ask(alike.stream().flatMapToLong(ServerZone::aroundChanges));
    return alike.stream()
        .filter(this::fits)
        .findFirst()
        .orElseThrow(
            () ->
                new BraidException(
                    "The region servers print a TIMESTAMP in a zone that is now at "
                        + ZoneId.ofOffset("UTC", offset)
                        + ", by rules that this JVM does not have. Use the same release of Java as they do, or name their zone with"
                        + " SourceSettings.withServerZone (or the command's --server-zone)."));
  }

  private static LongStream seasons(int firstYear, int lastYear) {
    return LongStream.rangeClosed(firstYear, lastYear)
        .flatMap(year -> LongStream.of(startOf((int) year, 1), startOf((int) year, 7)));
  }

  private static long startOf(int year, int month) {
    return LocalDate.of(year, month, 1).atStartOfDay().toInstant(ZoneOffset.UTC).toEpochMilli();
  }

  private static LongStream aroundChanges(ZoneId zone) {
    return Stream.iterate(
            zone.getRules().nextTransition(Instant.ofEpochMilli(startOf(FIRST_YEAR, 1))),
            change -> change != null && change.getDateTimeAfter().getYear() < LAST_YEAR,
            change -> zone.getRules().nextTransition(change.getInstant()))
        .map(ZoneOffsetTransition::getInstant)
        .flatMapToLong(change -> LongStream.of(change.toEpochMilli() - 1, change.toEpochMilli()));
  }

  /** By the rules of {@link TimeZone}, which Phoenix prints with. */
  private boolean fits(ZoneId zone) {
    TimeZone rules = TimeZone.getTimeZone(zone);
    return offsets.entrySet().stream()
        .allMatch(at -> rules.getOffset(at.getKey()) == at.getValue());
  }

  private void ask(LongStream instants) throws SQLException {
    for (List<Long> some :
        Iterables.partition(instants.distinct().boxed().toList(), INSTANTS_PER_QUERY)) {
      String timestamps =
          some.stream()
              .map(at -> "CAST(CAST(" + at + " AS BIGINT) AS TIMESTAMP)")
              .collect(Collectors.joining(", "));
      // The separator names a column, so that the client cannot work the text out by itself.
      String printed =
          sql.first(
              "SELECT MAX(ARRAY_TO_STRING(ARRAY["
                  + timestamps
                  + "], SUBSTR(',' || STREAM_STATUS, 1, 1))) FROM SYSTEM.CDC_STREAM_STATUS",
              row -> row.getString(1));
      Iterator<String> texts = Splitter.on(',').split(requireNonNull(printed)).iterator();
      for (long at : some) {
        offsets.put(
            at,
            LocalDateTime.parse(texts.next().replace(' ', 'T'))
                    .toInstant(ZoneOffset.UTC)
                    .toEpochMilli()
                - at);
      }
    }
  }
}
