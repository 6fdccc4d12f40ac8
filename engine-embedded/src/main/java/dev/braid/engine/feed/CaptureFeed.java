package dev.braid.engine.feed;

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
import dev.braid.engine.capture.CaptureReader;
import dev.braid.engine.capture.Partitions;
import dev.braid.engine.capture.StreamState;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.catalog.Coverage;
import dev.braid.engine.changelog.ChangeScan;
import dev.braid.engine.changelog.SnapshotCursor;
import dev.braid.engine.changelog.SnapshotScan;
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

/** One capture, read straight from its tables' logs. */
public final class CaptureFeed implements Feed {
  private record Listed(long lineage, Topology topology) {}

  private final Capture capture;
  private final Set<Scope> scopes;
  private final CaptureReader reader;

  /** By the identity of a read's map, so that thousands of partitions are looked up once. */
  private final Map<Map<String, Partition>, Partitions> selections =
      new MapMaker().weakKeys().makeMap();

  private volatile @Nullable Listed listed;

  public CaptureFeed(Database database, Capture capture, Set<Scope> scopes) {
    this.capture = capture;
    this.scopes = Sets.immutableEnumSet(scopes);
    this.reader = database.changes(capture);
  }

  @Override
  public List<TableName> tables() throws SQLException {
    return call(reader::coverage).tables().stream()
        .filter(table -> !table.isDropped())
        .map(table -> table.name())
        .toList();
  }

  @Override
  public TableName name() {
    return capture.name();
  }

  @Override
  public String identity() {
    return capture.identity();
  }

  @Override
  public boolean isCommitOrdered() {
    return true;
  }

  @Override
  public boolean hasWholeCommits() {
    return capture.options().hasWholeCommits();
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
    Coverage coverage = call(reader::coverage);
    Listed known = listed;
    if (known == null || known.lineage() != coverage.lineage()) {
      known = new Listed(coverage.lineage(), new Topology(coverage.partitions()));
      listed = known;
    }
    return known.topology();
  }

  @Override
  public List<TableSchema> schemas() throws SQLException {
    return call(reader::coverage).schemas();
  }

  @Override
  public Page read(Read read) throws SQLException {
    return call(
        () -> {
          StreamState state = reader.state();
          long lineage = state.coverage().lineage();
          if (state.coverage().capture().paused()) {
            return new Page(List.of(), null, read.after(), true, List.of(), lineage);
          }
          return read.isSnapshot() ? readRows(read, lineage) : readChanges(read, state);
        });
  }

  private Page readChanges(Read read, StreamState state) {
    Partitions partitions =
        read.isWholeStream()
            ? Partitions.ALL
            : selections.computeIfAbsent(read.partitions(), byId -> new Partitions(byId.keySet()));
    try (ChangeScan scan = reader.follow(state, partitions, read.after(), read.upTo(), scopes)) {
      List<PackedEvent> events = new ArrayList<>();
      long weight = 0;
      PackedEvent event = scan.next();
      for (; event != null && (events.isEmpty() || weight < read.maxBytes()); event = scan.next()) {
        events.add(event);
        weight += event.weight();
      }
      Cursor next =
          event == null
              ? Comparators.max(
                  read.after(), Cursor.after(Comparators.min(state.resolved(), read.upTo())))
              : events.get(events.size() - 1).cursorBefore(event);
      // A version counts once the cursor has passed its timestamp, at which there is never an
      // event.
      List<TableSchema> schemaChanges =
          state.coverage().schemaChanges(read.after().resolved(), next.resolved());
      return new Page(events, null, next, event == null, schemaChanges, state.coverage().lineage());
    }
  }

  private Page readRows(Read read, long lineage) {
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
          return new Page(rows, cursors, cursors.apply(rows.size() - 1), false, List.of(), lineage);
        }
      }
      return new Page(rows, cursors, from.ended(), true, List.of(), lineage);
    }
  }

  @Override
  public Runnable watch(Runnable listener, boolean anyCommit) {
    return reader.watch(anyCommit, listener);
  }

  @Override
  public void hold(String group, @Nullable Hlc after) throws SQLException {
    call(
        () -> {
          reader.hold(group, after);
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
