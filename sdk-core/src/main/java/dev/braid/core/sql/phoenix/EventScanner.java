package dev.braid.core.sql.phoenix;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.event.EventShape;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.schema.Column;
import dev.braid.core.sql.cdc.StreamName;
import dev.braid.core.sql.phoenix.bookmark.Mark;
import dev.braid.core.sql.phoenix.survey.ChangeIndex;
import dev.braid.core.sql.phoenix.table.EventDecoder;
import dev.braid.core.sql.phoenix.table.KeyFilter;
import dev.braid.core.time.Hlc;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the events of partitions in the order of the index, on one connection. Not thread-safe. */
final class EventScanner {
  /** For a query that is to have no LIMIT. */
  static final int UNLIMITED = 0;

  /** Up to this many events of a millisecond are cheaper to pass over again than to seek past. */
  private static final int MOST_SKIPPED = 500;

  private final Sql sql;
  private final EventDecoder decoder;
  private final List<Column> keyColumns;
  private final String select;

  /**
   * Events from one scan.
   *
   * @param start where they follow, which is before the mark asked for if its event has vanished
   * @param exhausted whether the range has no more
   */
  record Batch(Mark start, List<PackedEvent> events, boolean exhausted) {
    Mark end() {
      return start.past(events);
    }
  }

  EventScanner(Sql sql, StreamName stream, EventShape shape, EventDecoder decoder) {
    this.sql = sql;
    this.decoder = decoder;
    this.keyColumns = shape.schema().keyColumns();
    // With no hint there are no images. PRE tells inserts from updates, and POST is CHANGE over
    // PRE.
    this.select =
        "SELECT /*+ CDC_INCLUDE(PRE, CHANGE) */ "
            + ChangeIndex.TIME
            + ", \"CDC JSON\", "
            + EventDecoder.select(keyColumns)
            + " FROM "
            + stream.cdc().sql()
            + " WHERE PARTITION_ID() = ?"
            + ChangeIndex.IN_RANGE;
  }

  /** Streams all events of a range. */
  void forEach(String partition, long from, long to, KeyFilter keys, Consumer<PackedEvent> action)
      throws SQLException {
    query(
        partition,
        from,
        to,
        keys,
        UNLIMITED,
        event -> {
          action.accept(event);
          return true;
        });
  }

  /**
   * Reads from a mark until a time, or until the events weigh enough.
   *
   * @param key that of the event just behind the mark, if it is known
   * @param limit how many index rows the server should prepare, or {@link #UNLIMITED}
   */
  Batch batch(
      String partition,
      Mark from,
      @Nullable List<@Nullable Object> key,
      long to,
      int limit,
      int maxBytes)
      throws SQLException {
    Filling batch = new Filling(partition, from, maxBytes);
    if (key != null && from.count() > MOST_SKIPPED && batch.seek(key)) {
      return batch.result(
          !batch.full && query(partition, from.reach(), to, KeyFilter.NONE, UNLIMITED, batch::add));
    }
    if (limit != UNLIMITED) {
      batch.resume(to, limit);
      if (batch.full || batch.events.size() >= limit) {
        return batch.result(false);
      }
    }
    // LIMIT counts index rows that give no event, so only a query without it can show the end.
    if (!batch.resume(to, UNLIMITED)) {
      return batch(partition, Mark.after(from.done()), null, to, UNLIMITED, maxBytes);
    }
    return batch.result(!batch.full);
  }

  /** Whether the rows ran out before the visitor had had enough. */
  @CanIgnoreReturnValue
  private boolean query(
      String partition,
      long from,
      long to,
      KeyFilter keys,
      int limit,
      Predicate<PackedEvent> visitor)
      throws SQLException {
    if (to <= from) {
      return true;
    }
    Object[] parameters =
        Stream.concat(
                Stream.of(partition, Instant.ofEpochMilli(from), Instant.ofEpochMilli(to)),
                keys.values().stream())
            .toArray();
    String query =
        select
            + keys.sql()
            + " ORDER BY PARTITION_ID(), PHOENIX_ROW_TIMESTAMP()"
            + (limit == UNLIMITED ? "" : " LIMIT " + limit);
    try (PreparedStatement statement = sql.prepare(query, parameters);
        ResultSet rows = statement.executeQuery()) {
      while (rows.next()) {
        if (!visitor.test(
            decoder.pack(
                rows.getString(2),
                EventDecoder.values(keyColumns, rows, 3),
                partition,
                Hlc.startOf(rows.getLong(1)).value()))) {
          return false;
        }
      }
      return true;
    }
  }

  /** A batch that is being read, maybe by several queries. */
  private final class Filling {
    private final String partition;
    private final Mark start;
    private final List<PackedEvent> events = new ArrayList<>();
    private long room;
    private boolean full;

    /** The mark whose event a query has yet to come by, if any. */
    private @Nullable Mark sought;

    private int passed;

    Filling(String partition, Mark start, int maxBytes) {
      this.partition = partition;
      this.start = start;
      this.room = maxBytes;
    }

    /**
     * Reads the rest of the start's millisecond by key, and tells whether the mark's event was
     * found.
     */
    boolean seek(List<@Nullable Object> key) throws SQLException {
      sought = start;
      passed = start.count();
      for (KeyFilter range : KeyFilter.after(keyColumns, key, true)) {
        query(partition, start.done(), start.reach(), range, UNLIMITED, this::visit);
        if (full || sought != null) {
          break;
        }
      }
      return sought == null;
    }

    /**
     * Reads on from the start of the last millisecond, and tells whether the last event was found
     * there.
     */
    @CanIgnoreReturnValue
    boolean resume(long to, int limit) throws SQLException {
      Mark at = start.past(events);
      sought = at.count() == 0 ? null : at;
      passed = 0;
      query(
          partition,
          at.done(),
          to,
          KeyFilter.NONE,
          limit == UNLIMITED ? limit : limit + at.count(),
          this::visit);
      return sought == null;
    }

    private boolean visit(PackedEvent event) {
      Mark mark = sought;
      if (mark == null) {
        return add(event);
      }
      if (++passed >= mark.count() && Mark.fingerprint(event) == mark.last()) {
        sought = null;
      }
      return Mark.time(event) == mark.reach();
    }

    boolean add(PackedEvent event) {
      events.add(event);
      room -= event.weight();
      full = room <= 0;
      return !full;
    }

    Batch result(boolean exhausted) {
      return new Batch(start, events, exhausted);
    }
  }
}
