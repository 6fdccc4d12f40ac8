package dev.braid.engine.capture;

import com.google.common.collect.Maps;
import dev.braid.core.ChangesExpiredException;
import dev.braid.core.Scope;
import dev.braid.core.delivery.DeliveryProvider;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.schema.TableName;
import dev.braid.core.time.Hlc;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.catalog.Catalog;
import dev.braid.engine.changelog.ChangeLog;
import dev.braid.engine.changelog.ChangeLogs;
import dev.braid.engine.changelog.ChangeQuery;
import dev.braid.engine.changelog.ChangeScan;
import dev.braid.engine.commit.Committer;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.storage.Store;
import dev.braid.engine.storage.View;
import dev.braid.engine.table.Table;
import dev.braid.engine.table.TableRecords;
import dev.braid.engine.timeline.Step;
import dev.braid.engine.timeline.Timeline;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps a window for each capture, and a log for each table that one covers. */
public final class Captures {
  final Store store;
  final Timeline timeline;
  final Committer committer;
  final ChangeLogs logs;

  private final Map<Integer, CaptureReader> readers = new ConcurrentHashMap<>();
  private volatile Consumer<Capture> beforeTrim = capture -> {};

  public Captures(Store store, Timeline timeline, Committer committer, ChangeLogs logs) {
    this.store = store;
    this.timeline = timeline;
    this.committer = committer;
    this.logs = logs;
    for (Capture capture : timeline.catalog().captures()) {
      CaptureReader reader = new CaptureReader(this, capture);
      reader.window.load(store);
      readers.put(capture.id(), reader);
    }
  }

  /** Sets who gets to read a capture's events first, whenever some may be about to leave it. */
  public void beforeTrim(Consumer<Capture> reader) {
    beforeTrim = reader;
  }

  void willTrim(Capture capture) {
    beforeTrim.accept(capture);
  }

  /** The reader of a capture, which must not have been dropped. */
  public CaptureReader of(Capture capture) {
    CaptureReader reader = readers.get(capture.id());
    if (reader == null || !reader.window.created.equals(capture.created())) {
      throw capture.dropped();
    }
    return reader;
  }

  /** No capture shows the events of a table up to this timestamp any more. */
  public Hlc unneeded(Table table, Catalog catalog) {
    return catalog.capturesOf(table).stream()
        .map(capture -> of(capture).window.edge().floor().resolved())
        .min(Comparator.naturalOrder())
        .orElse(Hlc.MIN);
  }

  /** The ids of a capture's partitions that have lost events. It starts no trim. */
  public Set<String> withLosses(Capture capture) {
    return of(capture).window.edge().evictions().keySet();
  }

  /** See {@link Window#bequeath}. */
  public void bequeath(Capture capture, Map<String, List<String>> children, Step step) {
    of(capture).window.bequeath(children, step);
  }

  /**
   * What a table's log has after a cursor, whichever captures show it.
   *
   * @param after null for all that is left; otherwise it fails with 72000 if a later event is gone
   */
  public ChangeScan history(Table known, @Nullable Cursor after) {
    Timeline.Moment now = timeline.now();
    View view = store.view();
    try {
      List<Capture> captures = timeline.catalog().capturesOf(timeline.catalog().current(known));
      ChangeLog log = logs.find(known);
      if (log == null || captures.isEmpty()) {
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "The changes of "
                + known.name()
                + " are not captured. Run CREATE CHANGE STREAM, CREATE CDC or ALTER DATABASE SET CDC = ON first.");
      }
      if (after != null && log.hasRemovedAfter(after)) {
        throw expired(
            known.name(),
            after.timestamp(),
            log.removed().timestamp(),
            "Give a later SINCE, or leave it out to see what is left.");
      }
      ChangeScan scan =
          new ChangeScan(
              ChangeQuery.between(null, after == null ? log.removed() : after, now.resolved()),
              of(captures.get(0)).shapes(EnumSet.allOf(Scope.class)));
      scan.read(view, List.of(now.catalog().current(known)), Partitions.ALL::of, null);
      return scan;
    } catch (RuntimeException e) {
      view.close();
      throw e;
    }
  }

  static EngineException expired(TableName name, Hlc reached, Hlc upTo) {
    return expired(name, reached, upTo, "Read from a later point, or take a new snapshot.");
  }

  /** The message is for users of SQL. Those of the SDK get the cause, with remedies in Java. */
  private static EngineException expired(TableName name, Hlc reached, Hlc upTo, String remedy) {
    return ErrorCode.CHANGES_EXPIRED.exception(
        "Changes of "
            + name
            + " between "
            + reached.toInstant()
            + " and "
            + upTo.toInstant()
            + " have expired. "
            + remedy,
        new ChangesExpiredException(name, reached, upTo));
  }

  /**
   * Starts and discards windows and logs as a step of DDL has made and dropped captures and tables.
   *
   * @return the ids of the tables and streams of which something is deleted
   */
  public Set<Integer> follow(Catalog before, Step step) {
    Set<Integer> freed = new TreeSet<>();
    Map<Hlc, Capture> old = Maps.uniqueIndex(before.captures(), Capture::created);
    Map<Hlc, Capture> now = Maps.uniqueIndex(step.catalog().captures(), Capture::created);
    for (Capture gone : Maps.filterKeys(old, created -> !now.containsKey(created)).values()) {
      of(gone).window.discard(step);
      step.whenDurable(() -> readers.remove(gone.id()));
      if (gone.options().compacted()) {
        freed.add(gone.id());
      }
    }
    for (Capture made : Maps.filterKeys(now, created -> !old.containsKey(created)).values()) {
      CaptureReader reader = new CaptureReader(this, made);
      if (made.delivery() != null) {
        reader.window.holds.put(
            new Hold(
                DeliveryProvider.GROUP,
                made.begins(),
                Instant.ofEpochMilli(timeline.clock().millis())),
            step);
      }
      step.whenDurable(() -> readers.put(made.id(), reader));
    }
    for (Table table : step.catalog().storedTables()) {
      boolean covered = !step.catalog().capturesOf(table).isEmpty();
      ChangeLog log = logs.find(table);
      if (covered && log == null) {
        logs.start(table, step);
      } else if (!covered && (log != null || table.isDropped())) {
        release(table, log, step);
        freed.add(table.id());
      }
    }
    return freed;
  }

  private void release(Table table, @Nullable ChangeLog log, Step step) {
    if (log != null) {
      logs.discard(log, step);
    }
    if (table.isDropped()) {
      TableRecords.delete(table, step.batch());
      step.remove(table);
    }
  }
}
