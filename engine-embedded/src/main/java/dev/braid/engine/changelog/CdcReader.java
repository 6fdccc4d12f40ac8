package dev.braid.engine.changelog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.braid.core.ChangesExpiredException;
import dev.braid.core.Scope;
import dev.braid.core.event.EventShape;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.time.Hlc;
import dev.braid.engine.catalog.Catalog;
import dev.braid.engine.catalog.Cdc;
import dev.braid.engine.catalog.Table;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.partition.Regions;
import dev.braid.engine.storage.Store;
import dev.braid.engine.storage.View;
import dev.braid.engine.timeline.Timeline;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;

/**
 * Reads the changes that one CDC object shows. Once that is dropped, calls fail with 42M03.
 * Thread-safe.
 */
public final class CdcReader {
  private record Look(int version, Set<Scope> scopes) {}

  private final Store store;
  private final Timeline timeline;
  private final ChangeLogs logs;
  private final Cdc cdc;
  private final Map<Look, EventShape> shapes = new ConcurrentHashMap<>();

  public CdcReader(Store store, Timeline timeline, ChangeLogs logs, Cdc cdc) {
    this.store = store;
    this.timeline = timeline;
    this.logs = logs;
    this.cdc = cdc;
  }

  public StreamState state() {
    Timeline.Moment now = timeline.now();
    Table table = tableIn(now.catalog());
    return new StreamState(
        table, now.resolved(), new Hlc(table.regions().changed()), logs.of(cdc).evicted());
  }

  /** The table as it is now. */
  public Table table() {
    return tableIn(timeline.catalog());
  }

  private Table tableIn(Catalog catalog) {
    // Asked after the catalog, so a table whose log is still there is in that catalog.
    int id = logs.of(cdc).table();
    return requireNonNull(catalog.findTable(id));
  }

  /** The point before the oldest event that is retained. */
  public Cursor earliest() {
    return logs.of(cdc).retainedAfter(Cursor.after(cdc.created()));
  }

  /** By id, the partitions that have lost events. */
  public Map<String, Eviction> evictions() {
    // The first call waits for a removal that is under way, and the second knows all its
    // partitions.
    Table earlier = table();
    Map<Integer, Eviction> byNumber = new TreeMap<>(logs.of(cdc).evictedByPartition());
    Regions regions = timeline.catalog().current(earlier).regions();
    Map<String, Eviction> byId = new LinkedHashMap<>();
    byNumber.forEach((number, eviction) -> byId.put(regions.get(number).id(), eviction));
    return byId;
  }

  /** The retained events that match, up to the resolved timestamp of this moment. */
  public ChangeScan scan(ChangeQuery query, Set<Scope> scopes) {
    StreamState state = state();
    Set<String> ids = query.partitions();
    return open(
        state,
        ids == null ? Selection.ALL : Selection.of(state.table(), ids),
        query,
        scopes,
        false);
  }

  /**
   * Like {@link #scan}, but fails with 72000 if an event of these partitions after the cursor is
   * gone.
   */
  public ChangeScan follow(Selection selection, Cursor after, Hlc upTo, Set<Scope> scopes) {
    return open(state(), selection, ChangeQuery.between(null, after, upTo), scopes, true);
  }

  private ChangeScan open(
      StreamState state, Selection selection, ChangeQuery query, Set<Scope> scopes, boolean whole) {
    ChangeLog log = logs.of(cdc);
    Head head = log.head();
    if (query.after().covers(head.timestamp(), head.lsn())) {
      return new ChangeScan(state, null);
    }
    return inView(
        (view, table) -> {
          Cursor retained = log.retainedAfter(query.after());
          if (whole) {
            requireRetained(log, selection, query.after());
          }
          Cursor after = Comparators.max(retained, Cursor.after(new Hlc(selection.start)));
          Hlc upTo =
              new Hlc(
                  Math.min(
                      Math.min(query.upTo().value(), state.resolved().value()), selection.end));
          if (after.compareTo(Cursor.after(upTo)) >= 0) {
            view.close();
            return new ChangeScan(state, null);
          }
          ChangeQuery bounded =
              new ChangeQuery(null, after, upTo, query.minLsn(), query.maxLsn(), query.reverse());
          Blocks blocks = new Blocks(view, table, log, selection, bounded);
          return new ChangeScan(
              state,
              new ChangeScan.Source(
                  view,
                  table,
                  blocks,
                  selection,
                  bounded,
                  version -> shape(table.history().version(version), scopes)));
        });
  }

  /**
   * The rows as of a resolved timestamp, after a cursor's text or with "" from the first. Fails
   * with 72000 if changes that it needs have expired.
   */
  public SnapshotScan snapshot(Hlc asOf, String cursor, Set<Scope> scopes) {
    SnapshotCursor from = SnapshotCursor.parse(cursor, asOf);
    if (asOf.compareTo(state().resolved()) > 0) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "A snapshot of "
              + cdc.name()
              + " cannot be taken at "
              + asOf.toInstant()
              + ", which is still to come. Use RESOLVED_TIMESTAMP() or an earlier one.");
    }
    if (asOf.compareTo(cdc.created()) < 0) {
      throw expired(asOf, cdc.created());
    }
    return inView(
        (view, table) -> {
          ChangeLog log = logs.of(cdc);
          requireRetained(log, Selection.ALL, from.log);
          return new SnapshotScan(view, table, log, shape(table.history().at(asOf), scopes), from);
        });
  }

  /**
   * The table is looked up after the view is taken, so whatever the view lacks is known to be gone.
   */
  private <T> T inView(BiFunction<View, Table, T> open) {
    View view = store.view();
    try {
      return open.apply(view, table());
    } catch (RuntimeException e) {
      view.close();
      throw e;
    }
  }

  private void requireRetained(ChangeLog log, Selection selection, Cursor after) {
    Eviction newest = log.evicted();
    if (newest == null || !newest.isAfter(after)) {
      return;
    }
    Optional<Hlc> lost =
        log.evictedByPartition().entrySet().stream()
            .filter(entry -> selection.contains(entry.getKey()) && entry.getValue().isAfter(after))
            .map(entry -> entry.getValue().timestamp())
            .max(Comparator.naturalOrder());
    if (lost.isPresent()) {
      throw expired(after.timestamp(), lost.get());
    }
  }

  private EngineException expired(Hlc reached, Hlc upTo) {
    ChangesExpiredException cause = new ChangesExpiredException(cdc.name(), reached, upTo);
    return ErrorCode.CHANGES_EXPIRED.exception(String.valueOf(cause.getMessage()), cause);
  }

  /**
   * Shapes remember how to bind records, so each is kept until its schema learns of further
   * columns.
   */
  private EventShape shape(TableSchema schema, Set<Scope> scopes) {
    return shapes.compute(
        new Look(schema.version(), scopes),
        (look, known) ->
            known != null && known.schema().otherColumns().size() >= schema.otherColumns().size()
                ? known
                : new EventShape(schema, scopes));
  }
}
