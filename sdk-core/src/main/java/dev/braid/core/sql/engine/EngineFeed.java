package dev.braid.core.sql.engine;

import dev.braid.core.BraidException;
import dev.braid.core.ChangesExpiredException;
import dev.braid.core.Scope;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.lineage.Topology;
import dev.braid.core.schema.TableName;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.source.Feed;
import dev.braid.core.source.Page;
import dev.braid.core.source.Read;
import dev.braid.core.sql.cdc.LineageTable;
import dev.braid.core.sql.cdc.Queries;
import dev.braid.core.sql.cdc.StreamName;
import dev.braid.core.time.Hlc;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A CDC object of the engine, read by (commit timestamp, lsn) up to the resolved timestamp. */
final class EngineFeed implements Feed {
  private static final String CHANGES_EXPIRED = "72000";

  /** No event weighs less, so a page's bytes bound its rows. */
  private static final int LEAST_WEIGHT = 64;

  private record Lineage(long timestamp, Topology topology) {}

  private final Queries queries;
  private final StreamName stream;
  private final Set<Scope> scopes;
  private volatile @Nullable Shapes shapes;
  private volatile @Nullable Lineage lineage;

  EngineFeed(Queries queries, StreamName stream, Set<Scope> scopes) {
    this.queries = queries;
    this.stream = stream;
    this.scopes = Set.copyOf(scopes);
  }

  @Override
  public List<TableName> tables() {
    return List.of(stream.table());
  }

  @Override
  public TableName name() {
    return stream.cdc();
  }

  @Override
  public String identity() {
    return stream.identity();
  }

  @Override
  public boolean isCommitOrdered() {
    return true;
  }

  @Override
  public Hlc now() throws SQLException {
    return queries.run(sql -> StreamState.read(sql, stream).resolved());
  }

  @Override
  public Cursor earliest() throws SQLException {
    Cursor evicted = queries.run(sql -> StreamState.read(sql, stream)).evicted();
    return evicted != null ? evicted : Cursor.after(stream.created());
  }

  @Override
  public Topology topology() throws SQLException {
    return queries.run(
        sql -> {
          long timestamp = StreamState.read(sql, stream).lineage();
          Lineage known = lineage;
          if (known == null || known.timestamp() != timestamp) {
            known = new Lineage(timestamp, new Topology(LineageTable.read(sql, stream).values()));
            StreamState.read(sql, stream); // A stream that was dropped meanwhile has lost its rows.
            lineage = known;
          }
          return known.topology();
        });
  }

  /** Each read plans three queries. */
  @Override
  public int pageBytes() {
    return 1 << 20;
  }

  @Override
  public List<TableSchema> schemas() throws SQLException {
    return queries.run(
        stream, sql -> shapes(sql, StreamState.read(sql, stream)).history().versions());
  }

  @Override
  public Page read(Read read) throws SQLException {
    return queries.run(
        stream,
        sql -> {
          StreamState state = StreamState.read(sql, stream);
          return read.isSnapshot() ? snapshot(sql, read, state) : changes(sql, read, state);
        });
  }

  private Page changes(Sql sql, Read read, StreamState state) throws SQLException {
    Cursor after = read.after();
    Cursor end = Cursor.after(Collections.min(List.of(read.upTo(), state.resolved())));
    if (end.compareTo(after) <= 0) {
      return new Page(List.of(), null, after, true, List.of(), state.lineage());
    }
    Shapes known = shapes(sql, state);
    List<PackedEvent> events = new ArrayList<>();
    boolean caughtUp = true;
    if (state.last().compareTo(after.resolved()) > 0) {
      caughtUp = scan(sql, read, end.timestamp(), known, events);
      // Eviction is announced before the events go, so a look afterwards sees one that raced the
      // scan.
      requireRetained(sql, read, StreamState.read(sql, stream));
    }
    Cursor next = end;
    if (!caughtUp) {
      PackedEvent last = events.get(events.size() - 1);
      next = Cursor.at(last.timestamp(), last.lsn());
    }
    return new Page(
        events,
        null,
        next,
        caughtUp,
        known.history().changes(after.timestamp(), next.timestamp()),
        state.lineage());
  }

  /** Adds a page's worth of events, and tells whether they were all. */
  private boolean scan(Sql sql, Read read, Hlc upTo, Shapes known, List<PackedEvent> events)
      throws SQLException {
    List<Object> parameters =
        new ArrayList<>(
            List.of(read.after().timestamp().value(), read.after().sequence(), upTo.value()));
    String partitions = "";
    if (!read.isWholeStream()) {
      parameters.addAll(read.partitions().keySet());
      partitions = " AND PARTITION_ID() IN " + Sql.placeholders(read.partitions().size());
    }
    String query =
        "SELECT PARTITION_ID(), COMMIT_TIMESTAMP(), LSN(), "
            + payload()
            + " WHERE (COMMIT_TIMESTAMP(), LSN()) > (?, ?) AND COMMIT_TIMESTAMP() <= ?"
            + partitions
            + " ORDER BY LSN()"
            + limit(read);
    try (PreparedStatement statement = sql.prepare(query, parameters.toArray());
        ResultSet rows = statement.executeQuery()) {
      for (long weight = 0; rows.next(); ) {
        if (weight >= read.maxBytes() && !events.isEmpty()) {
          return false;
        }
        PackedEvent event =
            known.event(rows, 4, rows.getString(1), rows.getLong(2), rows.getLong(3));
        events.add(event);
        weight += event.weight();
      }
      return true;
    }
  }

  private void requireRetained(Sql sql, Read read, StreamState state) throws SQLException {
    Cursor evicted = state.evicted();
    if (evicted == null || evicted.compareTo(read.after()) <= 0) {
      return;
    }
    Cursor newest = read.isWholeStream() ? evicted : newestLost(sql, read, evicted);
    if (newest.compareTo(read.after()) > 0) {
      throw new ChangesExpiredException(stream.cdc(), read.after().timestamp(), newest.timestamp());
    }
  }

  /**
   * A partition that the engine has forgotten stands for descendants that have lost events. The
   * lineage is asked second, and so knows of all that the evictions have forgotten.
   */
  private Cursor newestLost(Sql sql, Read read, Cursor ofAny) throws SQLException {
    Cursor own =
        sql
            .list(
                "SELECT PARTITION_ID, EVICTED_TIMESTAMP, EVICTED_LSN FROM SYSTEM.CDC_EVICTION WHERE STREAM_NAME = ?",
                row ->
                    Map.entry(row.getString(1), Cursor.at(new Hlc(row.getLong(2)), row.getLong(3))),
                stream.identity())
            .stream()
            .filter(eviction -> read.partitions().containsKey(eviction.getKey()))
            .map(Map.Entry::getValue)
            .max(Comparator.naturalOrder())
            .orElse(read.after());
    return LineageTable.read(sql, stream).keySet().containsAll(read.partitions().keySet())
        ? own
        : ofAny;
  }

  private Page snapshot(Sql sql, Read read, StreamState state) throws SQLException {
    Cursor after = read.after();
    // A hint takes no parameters, and the state may come from a position that a user typed.
    if (!after.state().matches("[\\w=-]*")) {
      throw new BraidException(
          "This position's snapshot cursor is damaged. Start again with Start.snapshot().");
    }
    Shapes known = shapes(sql, state);
    long asOf = after.timestamp().value();
    String query =
        "SELECT /*+ CDC_SNAPSHOT("
            + asOf
            + (after.state().isEmpty() ? "" : ", '" + after.state() + "'")
            + ") */ SNAPSHOT_CURSOR(), "
            + payload()
            + limit(read);
    List<PackedEvent> events = new ArrayList<>();
    List<String> states = new ArrayList<>();
    boolean more;
    try (PreparedStatement statement = sql.prepare(query);
        ResultSet rows = statement.executeQuery()) {

      for (long weight = 0;
          (more = rows.next()) && (weight < read.maxBytes() || events.isEmpty()); ) {
        PackedEvent event = known.event(rows, 2, Partition.SNAPSHOT, asOf, 0);
        events.add(event);
        states.add(rows.getString(1));
        weight += event.weight();
      }
    } catch (SQLException e) {
      if (!CHANGES_EXPIRED.equals(e.getSQLState())) {
        throw e;
      }
      Cursor evicted = StreamState.read(sql, stream).evicted();
      throw new ChangesExpiredException(
          stream.cdc(), after.timestamp(), (evicted == null ? after : evicted).timestamp());
    }
    StreamState.read(sql, stream); // The rows may have been those of a namesake.
    IntFunction<Cursor> cursors =
        i -> new Cursor(after.timestamp(), after.sequence(), after.phase(), states.get(i));
    return new Page(
        events,
        cursors,
        more ? cursors.apply(events.size() - 1) : after.ended(),
        !more,
        List.of(),
        state.lineage());
  }

  /** Writing "CDC JSON" and parsing it again would cost several times as much as all the rest. */
  private String payload() {
    return "SCHEMA_VERSION(), PACKED_EVENT() FROM " + stream.cdc().sql();
  }

  private static String limit(Read read) {
    return " LIMIT " + (read.maxBytes() / LEAST_WEIGHT + 2);
  }

  private Shapes shapes(Sql sql, StreamState state) throws SQLException {
    Shapes known = shapes;
    if (known == null || known.history().latest().version() < state.schemaVersion()) {
      known = Shapes.read(sql, stream, scopes);
      shapes = known;
    }
    return known;
  }

  @Override
  public void hold(String group, @Nullable Hlc after) throws SQLException {
    queries.run(
        stream,
        sql -> {
          StreamState.read(sql, stream); // A namesake's changes are not to be held.
          EngineDialect.hold(sql, "ALTER CDC " + stream.cdc().sql(), group, after);
          return true;
        });
  }
}
