package dev.braid.core.sql.phoenix.survey;

import static java.util.Objects.requireNonNull;

import dev.braid.core.jdbc.Sql;
import dev.braid.core.sql.cdc.StreamName;
import dev.braid.core.time.Hlc;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Questions about the rows of a stream's index, which is sorted by partition, time and key. They
 * are cheap, since the table is not read. Every event has an index row, but some rows give no
 * event.
 */
public final class ChangeIndex {
  public static final String TIME = "CAST(PHOENIX_ROW_TIMESTAMP() AS BIGINT)";
  public static final String IN_RANGE =
      " AND PHOENIX_ROW_TIMESTAMP() > ? AND PHOENIX_ROW_TIMESTAMP() <= ?";

  /** Later than any event. */
  public static final long FOREVER = Hlc.MAX.epochMilli();

  private static final String SELECT = "SELECT /*+ CDC_INCLUDE(IDX_MUTATIONS) */ ";

  private final String source;
  private final AtomicLong quickestCount = new AtomicLong(Long.MAX_VALUE);

  public ChangeIndex(StreamName stream) {
    this.source = " FROM " + stream.cdc().sql();
  }

  /** The partitions that have rows, whether or not the lineage lists them. */
  Set<String> partitions(Sql sql) throws SQLException {
    return Set.copyOf(
        sql.list(SELECT + "DISTINCT PARTITION_ID()" + source, row -> row.getString(1)));
  }

  /** Those of some partitions that have rows in a range of time. */
  Set<String> active(Sql sql, List<String> partitions, long from, long to) throws SQLException {
    if (partitions.isEmpty() || to <= from) {
      return Set.of();
    }
    return Set.copyOf(
        sql.list(
            SELECT
                + "DISTINCT PARTITION_ID()"
                + source
                + " WHERE PARTITION_ID() IN "
                + Sql.placeholders(partitions.size())
                + IN_RANGE,
            row -> row.getString(1),
            Stream.concat(
                    partitions.stream(),
                    Stream.of(Instant.ofEpochMilli(from), Instant.ofEpochMilli(to)))
                .toArray()));
  }

  public long count(Sql sql, String partition, long from, long to) throws SQLException {
    long started = System.nanoTime();
    Long count =
        sql.first(
            SELECT + "COUNT(*)" + source + " WHERE PARTITION_ID() = ?" + IN_RANGE,
            row -> row.getLong(1),
            partition,
            Instant.ofEpochMilli(from),
            Instant.ofEpochMilli(to));
    quickestCount.accumulateAndGet(
        TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - started), Math::min);
    return requireNonNull(count);
  }

  /** The milliseconds of the quickest count since the last call, if there was one. */
  OptionalLong takeQuickestCount() {
    long millis = quickestCount.getAndSet(Long.MAX_VALUE);
    return millis == Long.MAX_VALUE ? OptionalLong.empty() : OptionalLong.of(millis);
  }

  /** The time of a partition's oldest row, or {@link #FOREVER} if it has none. */
  long first(Sql sql, String partition) throws SQLException {
    return Objects.requireNonNullElse(end(sql, partition, ""), FOREVER);
  }

  /** The time of a partition's newest row, or 0 if it has none. */
  public long last(Sql sql, String partition) throws SQLException {
    return Objects.requireNonNullElse(end(sql, partition, " DESC"), 0L);
  }

  private @Nullable Long end(Sql sql, String partition, String direction) throws SQLException {
    return sql.first(
        SELECT
            + TIME
            + source
            + " WHERE PARTITION_ID() = ? ORDER BY PARTITION_ID()"
            + direction
            + ", PHOENIX_ROW_TIMESTAMP()"
            + direction
            + " LIMIT 1",
        row -> row.getLong(1),
        partition);
  }
}
