package dev.braid.engine.source;

import com.google.common.collect.Comparators;
import com.google.common.collect.MapMaker;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.BraidException;
import dev.braid.core.ChangesExpiredException;
import dev.braid.core.Scope;
import dev.braid.core.StreamReplacedException;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.lineage.Topology;
import dev.braid.core.schema.TableName;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.source.Feed;
import dev.braid.core.source.Page;
import dev.braid.core.source.Read;
import dev.braid.core.time.Hlc;
import dev.braid.engine.catalog.Cdc;
import dev.braid.engine.catalog.Table;
import dev.braid.engine.changelog.CdcReader;
import dev.braid.engine.changelog.ChangeScan;
import dev.braid.engine.changelog.Selection;
import dev.braid.engine.changelog.SnapshotCursor;
import dev.braid.engine.changelog.SnapshotScan;
import dev.braid.engine.changelog.StreamState;
import dev.braid.engine.database.Database;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One CDC object, read straight from its table's log. */
final class EmbeddedFeed implements Feed {
  private record Listed(long lineage, Topology topology) {}

  private final Database database;
  private final Cdc cdc;
  private final Set<Scope> scopes;
  private final CdcReader reader;

  /** By the identity of a read's map, so that thousands of partitions are looked up once. */
  private final Map<Map<String, Partition>, Selection> selections =
      new MapMaker().weakKeys().makeMap();

  private volatile @Nullable Listed listed;

  EmbeddedFeed(Database database, Cdc cdc, Set<Scope> scopes) {
    this.database = database;
    this.cdc = cdc;
    this.scopes = Sets.immutableEnumSet(scopes);
    this.reader = database.changes(cdc);
  }

  @Override
  public TableName name() {
    return cdc.name();
  }

  @Override
  public String identity() {
    return cdc.streamName();
  }

  @Override
  public boolean isCommitOrdered() {
    return true;
  }

  @Override
  public Hlc now() throws SQLException {
    return call(() -> reader.state().resolved());
  }

  @Override
  public Cursor earliest() throws SQLException {
    return call(reader::earliest);
  }

  @Override
  public Topology topology() throws SQLException {
    Table table = call(reader::table);
    Listed known = listed;
    if (known == null || known.lineage() != table.regions().changed()) {
      known = new Listed(table.regions().changed(), new Topology(table.lineage(cdc)));
      listed = known;
    }
    return known.topology();
  }

  @Override
  public Page read(Read read) throws SQLException {
    return call(() -> read.isSnapshot() ? readRows(read) : readChanges(read));
  }

  private Page readChanges(Read read) {
    Selection selection =
        read.isWholeStream()
            ? Selection.ALL
            : selections.computeIfAbsent(
                read.partitions(), partitions -> Selection.of(reader.table(), partitions.keySet()));
    try (ChangeScan scan = reader.follow(selection, read.after(), read.upTo(), scopes)) {
      List<PackedEvent> events = new ArrayList<>();
      long weight = 0;
      PackedEvent event = scan.next();
      for (; event != null && (events.isEmpty() || weight < read.maxBytes()); event = scan.next()) {
        events.add(event);
        weight += event.weight();
      }
      StreamState state = scan.state();
      Cursor next =
          event == null
              ? Comparators.max(
                  read.after(), Cursor.after(Comparators.min(state.resolved(), read.upTo())))
              : between(events.get(events.size() - 1), event);
      // A version counts once the cursor has passed its timestamp, at which there is never an
      // event.
      List<TableSchema> schemaChanges =
          state
              .table()
              .history()
              .changes(Comparators.max(read.after().resolved(), cdc.created()), next.resolved());
      return new Page(events, null, next, event == null, schemaChanges, state.lineage().value());
    }
  }

  /** The cursor after an event, which is complete if the following one is of another commit. */
  private static Cursor between(PackedEvent last, PackedEvent following) {
    return last.version() == following.version()
        ? Cursor.at(last.timestamp(), last.lsn())
        : Cursor.after(last.timestamp());
  }

  private Page readRows(Read read) {
    Cursor from = read.after();
    try (SnapshotScan scan = reader.snapshot(from.timestamp(), from.state(), scopes)) {
      List<PackedEvent> rows = new ArrayList<>();
      List<SnapshotCursor> points = new ArrayList<>();
      IntFunction<Cursor> cursors =
          row ->
              new Cursor(
                  from.timestamp(),
                  from.sequence(),
                  Cursor.Phase.READING,
                  points.get(row).toString());
      long weight = 0;
      for (PackedEvent row = scan.next(); row != null; row = scan.next()) {
        rows.add(row);
        points.add(scan.cursor());
        weight += row.weight();
        if (weight >= read.maxBytes()) {
          return new Page(
              rows, cursors, cursors.apply(rows.size() - 1), false, List.of(), lineage());
        }
      }
      return new Page(rows, cursors, from.ended(), true, List.of(), lineage());
    }
  }

  private long lineage() {
    return reader.table().regions().changed();
  }

  @Override
  public Runnable watch(Runnable listener, boolean anyCommit) {
    try {
      return database.watch(cdc, anyCommit, listener);
    } catch (EngineException e) {
      throw new BraidException(e.getMessage(), e);
    }
  }

  @Override
  public void hold(String group, @Nullable Hlc after) throws SQLException {
    call(
        () -> {
          database.hold(cdc, group, after);
          return true;
        });
  }

  /** Only a failure of the disk can pass, so only that is reported as an outage. */
  @CanIgnoreReturnValue
  private <T> T call(Supplier<T> work) throws SQLException {
    try {
      return work.get();
    } catch (EngineException e) {
      if (e.getCause() instanceof ChangesExpiredException expired) {
        throw expired;
      }
      if (ErrorCode.STORAGE.matches(e)) {
        throw e.toSqlException();
      }
      throw ErrorCode.TABLE_UNDEFINED.matches(e)
          ? new StreamReplacedException(name(), identity())
          : new BraidException(e.getMessage(), e);
    }
  }
}
