package dev.braid.engine.capture;

import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import dev.braid.core.Scope;
import dev.braid.core.event.EventShape;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.time.Hlc;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.catalog.Coverage;
import dev.braid.engine.changelog.ChangeLog;
import dev.braid.engine.changelog.ChangeQuery;
import dev.braid.engine.changelog.ChangeScan;
import dev.braid.engine.changelog.Shapes;
import dev.braid.engine.changelog.SnapshotCursor;
import dev.braid.engine.changelog.SnapshotScan;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.storage.View;
import dev.braid.engine.table.Table;
import dev.braid.engine.timeline.Timeline;
import dev.braid.engine.timeline.Watchers;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads the changes that one capture shows. Once that is dropped, calls fail with 42M03.
 * Thread-safe.
 */
public final class CaptureReader {
  private record Look(int table, int version, Set<Scope> scopes) {}

  final Window window;
  final Filter filter;

  private final Captures captures;
  private final Capture capture;
  private final Trimmer trimmer;
  private final QuietSpans quiet = new QuietSpans();
  private final Map<Look, EventShape> shapes = new ConcurrentHashMap<>();

  CaptureReader(Captures captures, Capture capture) {
    this.captures = captures;
    this.capture = capture;
    window = new Window(captures.store, capture);
    filter = new Filter(captures.store, capture);
    trimmer = new Trimmer(captures, capture, this);
  }

  public StreamState state() {
    Timeline.Moment now = captures.timeline.now();
    return new StreamState(now.catalog().coverage(capture), now.resolved());
  }

  /** The capture and its tables as they are now. */
  public Coverage coverage() {
    return captures.timeline.catalog().coverage(capture);
  }

  /** Applies retention, its limits and its compaction now. With nothing due, it touches no disk. */
  public void trim() {
    trimmer.run();
  }

  /** A stream's own limits are exact whenever someone asks, whatever the background has done. */
  Window.Edge edge() {
    if (coverage().capture().options().isLimited()) {
      trim();
    }
    return window.edge();
  }

  /** The point before the oldest event that is retained. */
  public Cursor earliest() {
    Eviction gone = evicted();
    return gone == null ? Cursor.after(capture.begins()) : Cursor.at(gone.timestamp(), gone.lsn());
  }

  /** Null if it has lost no event. */
  public @Nullable Eviction evicted() {
    return edge().evicted();
  }

  /** By id, the partitions that have lost events. */
  public Map<String, Eviction> evictions() {
    return Collections.unmodifiableMap(edge().evictions());
  }

  public Lsns lsns() {
    return new Lsns(this, captures.timeline);
  }

  /** By holder. */
  public List<Hold> holds() {
    return captures.of(capture).window.holds.all();
  }

  /** The holds without which its oldest events would be gone. */
  public List<Hold> holdsOnOldChanges() {
    PackedEvent oldest = lsns().firstAfter(earliest());
    return oldest == null || !trimmer.isKeptOnlyByHolds(oldest)
        ? List.of()
        : holds().stream().filter(hold -> hold.after().value() < oldest.version()).toList();
  }

  /** Keeps the changes after a timestamp for a holder, or with null lets go. */
  public void hold(String holder, @Nullable Hlc after) {
    captures.committer.write(
        step -> {
          Holds holds = captures.of(capture).window.holds;
          if (after == null) {
            holds.release(holder, step);
          } else {
            holds.put(
                new Hold(holder, after, Instant.ofEpochMilli(captures.timeline.clock().millis())),
                step);
          }
        });
  }

  /**
   * Calls a listener, on the writing thread, whenever a read could find more, and when the capture
   * is dropped or the database closes.
   *
   * @param anyTable whether the events of other tables count too
   * @return what ends the calls
   */
  public Runnable watch(boolean anyTable, Runnable listener) {
    Set<Integer> tables = capture.tables();
    List<Runnable> ends =
        (anyTable || tables == null
                ? Set.of(Watchers.ANY_TABLE)
                : Sets.union(tables, Set.of(capture.id())))
            .stream().map(id -> captures.timeline.watchers().add(id, listener)).toList();
    return () -> ends.forEach(Runnable::run);
  }

  /** A timestamp at or after that of every event that it has had, lost or not. */
  public Hlc lastEvent() {
    long last = 0;
    for (Table table : coverage().tables()) {
      ChangeLog log = captures.logs.find(table);
      last =
          log == null
              ? last
              : Math.max(last, Math.max(log.head().timestamp(), log.removed().timestamp().value()));
    }
    return new Hlc(last);
  }

  /** Whether any of its tables has had an event after a cursor. It touches no disk. */
  public boolean hasEventsAfter(Cursor cursor) {
    return !captures.logs.changedAfter(coverage(), cursor, 0).isEmpty();
  }

  /** Gives some work the point before the oldest event, which does not move until it is done. */
  public void fromOldest(Consumer<Cursor> work) {
    synchronized (window) {
      work.accept(edge().floor());
    }
  }

  /** The retained events that match, up to the resolved timestamp of this moment. */
  public ChangeScan scan(ChangeQuery query, Set<Scope> scopes) {
    Set<String> ids = query.partitions();
    return shown(state(), ids == null ? Partitions.ALL : new Partitions(ids), query, scopes, false);
  }

  /**
   * The events of some partitions after a cursor, up to a state's resolved timestamp. It fails with
   * 72000 if one of them is gone, or is past a limit of the stream by now.
   */
  public ChangeScan follow(
      StreamState state, Partitions partitions, Cursor after, Hlc upTo, Set<Scope> scopes) {
    ChangeQuery query = ChangeQuery.between(null, after, upTo);
    if (capture.options().isLimited()) {
      try (ChangeScan probe = shown(state, partitions, query, scopes, true)) {
        PackedEvent first = probe.peek();
        if (first != null && trimmer.mayBePastLimit(first)) {
          trim();
        }
      }
    }
    return shown(state, partitions, query, scopes, true);
  }

  /** Like {@link #follow}, for those who read before a trim, and so must not start one. */
  public ChangeScan followAhead(StreamState state, Cursor after) {
    return shown(
        state,
        Partitions.ALL,
        ChangeQuery.between(null, after, Hlc.MAX),
        EnumSet.allOf(Scope.class),
        true);
  }

  private ChangeScan shown(
      StreamState state,
      Partitions partitions,
      ChangeQuery asked,
      Set<Scope> scopes,
      boolean whole) {
    ChangeQuery query = asked.within(asked.after(), state.resolved());
    Supplier<Cursor> floor =
        () -> whole ? floorOrGap(partitions, asked.after()) : window.edge().floor();
    if (capture.options().hasWholeCommits()) {
      return open(state.coverage(), partitions, query, scopes, floor, null);
    }
    // What compaction hides depends on where a read ends.
    boolean general =
        query.isPlain() && (!capture.options().compacted() || asked.upTo().equals(Hlc.MAX));
    ChangeQuery rest = general ? query.within(quiet.skip(query.after()), Hlc.MAX) : query;
    ChangeScan scan =
        open(
            state.coverage(),
            partitions,
            rest,
            scopes,
            floor,
            event -> filter.shows(event, asked.upTo()));
    if (general && partitions.equals(Partitions.ALL)) {
      PackedEvent first = scan.peek();
      quiet.add(
          query.after(),
          first == null
              ? Cursor.after(query.upTo())
              : Cursor.at(first.timestamp(), first.lsn() - 1));
    }
    return scan;
  }

  /** The events in the window, whether the stream shows them or not. */
  ChangeScan unfiltered(Coverage coverage, ChangeQuery query) {
    return open(
        coverage,
        Partitions.ALL,
        query,
        EnumSet.allOf(Scope.class),
        () -> window.edge().floor(),
        null);
  }

  /** The floor is asked for after the view is taken, and so is past whatever that lacks. */
  private ChangeScan open(
      Coverage coverage,
      Partitions partitions,
      ChangeQuery query,
      Set<Scope> scopes,
      Supplier<Cursor> floor,
      @Nullable Predicate<PackedEvent> shown) {
    List<Table> tables =
        captures.logs.changedAfter(
            coverage, Comparators.max(query.after(), window.edge().floor()), query.minLsn());
    Supplier<ChangeScan> empty =
        () -> new ChangeScan(query.within(floor.get(), Hlc.MAX), shapes(scopes));
    if (tables.isEmpty()) {
      return empty.get();
    }
    return inView(
        view -> {
          ChangeScan scan = empty.get();
          scan.read(view, tables, partitions::of, shown);
          return scan;
        });
  }

  /**
   * The floor, unless an event of some partitions after a cursor is gone. A partition is forgotten
   * only once a descendant has lost an event, so whoever still reads it has that gap ahead. The
   * catalog is asked after the edge, and so knows of all that the edge has forgotten.
   */
  private Cursor floorOrGap(Partitions partitions, Cursor after) {
    Window.Edge edge = window.edge();
    Eviction newest = edge.evicted();
    if (newest != null && newest.isAfter(after)) {
      Partitions asked = partitions.areListedBy(coverage()) ? partitions : Partitions.ALL;
      Optional<Hlc> lost =
          edge.evictions().entrySet().stream()
              .filter(entry -> asked.contains(entry.getKey()) && entry.getValue().isAfter(after))
              .map(entry -> entry.getValue().timestamp())
              .max(Comparator.naturalOrder());
      if (lost.isPresent()) {
        throw Captures.expired(
            capture.name(), Comparators.max(after.timestamp(), capture.begins()), lost.get());
      }
    }
    return edge.floor();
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
              + capture.name()
              + " cannot be taken at "
              + asOf.toInstant()
              + ", which is still to come. Use RESOLVED_TIMESTAMP() or an earlier one.");
    }
    if (asOf.compareTo(capture.begins()) < 0) {
      throw Captures.expired(capture.name(), asOf, capture.begins());
    }
    return inView(
        view ->
            new SnapshotScan(view, coverage().tables(), this::requireLogged, shapes(scopes), from));
  }

  private void requireLogged(Table table, Cursor after) {
    ChangeLog log = captures.logs.find(table);
    if (log == null) {
      throw capture.dropped();
    } else if (log.hasRemovedAfter(after)) {
      throw Captures.expired(capture.name(), after.timestamp(), log.removed().timestamp());
    }
  }

  /**
   * The catalog is asked after the view is taken, which waits for a removal that the view shows.
   */
  private <T> T inView(Function<View, T> open) {
    View view = captures.store.view();
    try {
      coverage();
      return open.apply(view);
    } catch (RuntimeException e) {
      view.close();
      throw e;
    }
  }

  /**
   * Shapes remember how to bind records, so each is kept until its schema learns of further
   * columns.
   */
  Shapes shapes(Set<Scope> scopes) {
    return (table, version) -> {
      TableSchema schema = table.history().version(version);
      return shapes.compute(
          new Look(table.id(), version, scopes),
          (look, known) ->
              known != null && known.schema().otherColumns().size() >= schema.otherColumns().size()
                  ? known
                  : new EventShape(schema, scopes));
    };
  }
}
