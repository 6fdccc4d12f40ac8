package dev.braid.engine.view;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.MapMaker;
import com.google.common.collect.Multiset;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.schema.TableName;
import dev.braid.core.time.Hlc;
import dev.braid.engine.capture.CaptureReader;
import dev.braid.engine.capture.Captures;
import dev.braid.engine.capture.StreamState;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.catalog.Catalog;
import dev.braid.engine.catalog.CatalogRecords;
import dev.braid.engine.catalog.Coverage;
import dev.braid.engine.catalog.StreamingView;
import dev.braid.engine.changelog.ChangeScan;
import dev.braid.engine.commit.Committer;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.expression.Tuple;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.Revisions;
import dev.braid.engine.storage.Store;
import dev.braid.engine.storage.View;
import dev.braid.engine.syntax.Parsed;
import dev.braid.engine.syntax.Stmt;
import dev.braid.engine.timeline.Step;
import dev.braid.engine.timeline.Timeline;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps views up to date: in the background, before a query, and before their stream lets go of an
 * event. A batch of events is folded into its groups without holding up writers, and those are
 * stored with the new position on condition that the old one still stands. So any number of threads
 * can try at once, and neither they nor a crash can drop or double an event.
 */
public final class Views {
  private static final System.Logger LOG = System.getLogger(Views.class.getName());

  /** Of events. It bounds the heap that their groups' keys and extremes take. */
  private static final int BATCH_BYTES = 16 << 20;

  /** The events of one group in a batch share a read and a write, for which writers wait. */
  private static final int BATCH_GROUPS = 16_384;

  private final Store store;
  private final Timeline timeline;
  private final Committer committer;
  private final Captures captures;
  private final Map<StreamingView, Stmt.Select> parsed = new MapMaker().weakKeys().makeMap();

  /** Those that met an event that they cannot compute. Only a query tries them again. */
  private final Set<StreamingView> stopped =
      Collections.newSetFromMap(new MapMaker().weakKeys().makeMap());

  /** Those that a query is bringing up to date, once for each. */
  private final Multiset<StreamingView> queried = ConcurrentHashMultiset.create();

  public Views(Store store, Timeline timeline, Committer committer, Captures captures) {
    this.store = store;
    this.timeline = timeline;
    this.committer = committer;
    this.captures = captures;
  }

  /** Adds a view that starts after a point of its stream. */
  public void create(
      TableName name, String sql, Stmt.Select select, Coverage stream, Cursor from, Step step) {
    StreamingView view =
        new StreamingView(
            CatalogRecords.takeId(store, step.batch()),
            name,
            stream.capture().name(),
            sql,
            new Hlc(step.nextTimestamp()),
            EventRows.columnsOf(stream.tables()));
    var unused = new ViewPlan(view, select);
    step.save(view);
    savePosition(view, from, step);
  }

  public ViewPlan plan(StreamingView view) {
    return new ViewPlan(
        view, parsed.computeIfAbsent(view, key -> (Stmt.Select) Parsed.of(key.sql()).statement()));
  }

  /** The groups whose first keys have some values, and perhaps others, with every commit so far. */
  public ViewScan scan(StreamingView view, ViewPlan plan, List<Object> leadingKeys) {
    Hlc resolved;
    queried.add(view);
    try {
      resolved = catchUp(view, other -> true);
    } finally {
      queried.remove(view);
    }
    View stored = store.view();
    try {
      requireCurrent(view, timeline.catalog());
      return new ViewScan(stored, plan, leadingKeys, resolved);
    } catch (RuntimeException e) {
      stored.close();
      throw e;
    }
  }

  /** Brings up to date those views of a capture that are behind and can go on. */
  public void catchUp(Capture capture) {
    catchUp(capture, view -> true);
  }

  /** Like {@link #catchUp(Capture)}, but it leaves a view to a query that is doing the same. */
  public void follow(Capture capture) {
    catchUp(capture, view -> !queried.contains(view));
  }

  private void catchUp(Capture capture, Predicate<StreamingView> goOn) {
    for (StreamingView view : timeline.catalog().views()) {
      try {
        if (view.stream().equals(capture.name())
            && !stopped.contains(view)
            && captures.of(capture).hasEventsAfter(position(view))) {
          catchUp(view, goOn);
        }
      } catch (EngineException e) {
        if (ErrorCode.STORAGE.matches(e)
            || ErrorCode.DAMAGED.matches(e)
            || ErrorCode.CLOSED.matches(e)) {
          throw e;
        } else if (!ErrorCode.TABLE_UNDEFINED.matches(e) && stopped.add(view)) {
          LOG.log(System.Logger.Level.WARNING, e.problem());
        }
      }
    }
  }

  /** Gives a resolved timestamp that the view has reached, unless it was told not to go on. */
  @CanIgnoreReturnValue
  private Hlc catchUp(StreamingView view, Predicate<StreamingView> goOn) {
    Catalog catalog = timeline.catalog();
    requireCurrent(view, catalog);
    CaptureReader reader = captures.of(requireNonNull(catalog.findCapture(view.stream())));
    StreamState state = reader.state();
    Supplier<ViewPlan> plan = Suppliers.memoize(() -> plan(view));
    for (Cursor from = position(view);
        from.resolved().compareTo(state.resolved()) < 0
            && reader.hasEventsAfter(from)
            && goOn.test(view);
        from = position(view)) {
      try (ChangeScan events = reader.followAhead(state, from)) {
        fold(view, plan.get(), from, events, state);
      }
    }
    return state.resolved();
  }

  private void fold(
      StreamingView view, ViewPlan plan, Cursor from, ChangeScan events, StreamState state) {
    Revisions<GroupFormat.Group> touched = new Revisions<>();
    PackedEvent last = null;
    for (long bytes = 0;
        bytes < BATCH_BYTES && touched.size() < BATCH_GROUPS && events.peek() != null;
        bytes += last.weight()) {
      last = requireNonNull(events.next());
      add(view, plan, last, state.coverage(), touched);
    }
    Cursor reached =
        last == null || events.peek() == null
            ? Cursor.after(state.resolved())
            : last.cursorBefore(events.peek());
    Revisions.Merged groups =
        touched.merge(
            store,
            (group, stored) -> {
              if (stored != null) {
                group.absorb(stored);
              }
              return group.toBytes();
            });
    committer.write(
        step -> {
          if (position(view).equals(from)) {
            groups.putInto(step.batch());
            savePosition(view, reached, step);
          }
        });
  }

  private static void add(
      StreamingView view,
      ViewPlan plan,
      PackedEvent event,
      Coverage stream,
      Revisions<GroupFormat.Group> touched) {
    Tuple row = plan.events.of(event, stream);
    try {
      if (plan.wants(row)) {
        @Nullable Object[] keys = plan.groups.keysOf(row);
        touched.of(plan.groups.storedKey(keys), () -> plan.groups.start(keys)).add(row);
      }
    } catch (EngineException e) {
      throw new EngineException(
          e.sqlState(),
          e.errorCode(),
          "The view "
              + view.name()
              + " has stopped before lsn "
              + event.lsn()
              + ", which it cannot compute: "
              + e.problem()
              + " Drop it, and create one that can.",
          e);
    }
  }

  private Cursor position(StreamingView view) {
    byte[] stored = store.get(Family.META, positionKey(view));
    if (stored == null) {
      throw dropped(view);
    }
    return Cursor.read(new ByteCursor(stored, 0));
  }

  private static void savePosition(StreamingView view, Cursor position, Step step) {
    ByteSink out = new ByteSink(32);
    position.write(out);
    step.batch().put(Family.META, positionKey(view), out.toArray());
  }

  private static byte[] positionKey(StreamingView view) {
    return Layout.meta(view.id(), Layout.Section.POSITION);
  }

  private static void requireCurrent(StreamingView view, Catalog catalog) {
    if (!view.equals(catalog.findView(view.name()))) {
      throw dropped(view);
    }
  }

  private static EngineException dropped(StreamingView view) {
    return ErrorCode.TABLE_UNDEFINED.exception(
        "The view " + view.name() + " was dropped while it was in use. Create it and try again.");
  }
}
