package dev.braid.engine.upkeep;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.time.Hlc;
import dev.braid.engine.capture.Captures;
import dev.braid.engine.changelog.ChangeLog;
import dev.braid.engine.changelog.ChangeLogs;
import dev.braid.engine.changelog.Sweep;
import dev.braid.engine.commit.Committer;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.Store;
import dev.braid.engine.table.Table;
import dev.braid.engine.timeline.Step;
import dev.braid.engine.timeline.Timeline;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Consumer;

/** Deletes the changes that no capture shows any more, and the rows of dropped tables. */
public final class Retention {
  /** How much is removed from a log before its space is worth giving back unasked. */
  private static final long RECLAIM_BYTES = 64 << 20;

  /** What sweeps of one log remember. Its monitor lets one run at a time. */
  private static final class Progress {
    Hlc swept = Hlc.MIN;
    long unreclaimed;
  }

  private final Store store;
  private final Timeline timeline;
  private final Committer committer;
  private final ChangeLogs logs;
  private final Captures captures;
  private final Map<ChangeLog, Progress> progress =
      Collections.synchronizedMap(new WeakHashMap<>());

  public Retention(
      Store store, Timeline timeline, Committer committer, ChangeLogs logs, Captures captures) {
    this.store = store;
    this.timeline = timeline;
    this.committer = committer;
    this.logs = logs;
    this.captures = captures;
  }

  /**
   * Deletes what a table's captures have let go of.
   *
   * @param reclaim whether to give the space back at once, however little it is
   */
  public void apply(Table known, boolean reclaim) {
    ChangeLog log = logs.find(known);
    Hlc horizon = log == null ? Hlc.MIN : captures.unneeded(known, timeline.catalog());
    Table table = timeline.catalog().findStored(known.id());
    if (log == null || table == null) {
      return;
    }
    Progress state = progress.computeIfAbsent(log, unused -> new Progress());
    synchronized (state) {
      while (state.swept.compareTo(horizon) < 0 && log.mayHaveEventsUpTo(horizon)) {
        Sweep sweep = new Sweep(store, table, log, horizon);
        if (sweep.isEmpty() || !whileCurrent(table, log, sweep::delete)) {
          state.swept = horizon;
        }
        state.unreclaimed += sweep.bytes();
      }
      if (table.isDropped()
          && table.dropped().compareTo(horizon) <= 0
          && log.removed().timestamp().compareTo(table.dropped()) < 0) {
        whileCurrent(table, log, step -> deleteRows(table, log, step));
      }
      if (state.unreclaimed >= (reclaim ? 1 : RECLAIM_BYTES)) {
        state.unreclaimed = 0;
        store.reclaim(
            Family.LOG, Layout.table(table.id()), Layout.block(table.id(), horizon.value() + 1, 0));
      }
    }
  }

  private static void deleteRows(Table dropped, ChangeLog log, Step step) {
    step.batch().deletePrefix(Family.ROWS, Layout.table(dropped.id()));
    step.batch().deletePrefix(Family.EXPIRY, Layout.table(dropped.id()));
    log.removeUpTo(Cursor.after(dropped.dropped()), step);
  }

  @CanIgnoreReturnValue
  private boolean whileCurrent(Table table, ChangeLog log, Consumer<Step> body) {
    committer.remove(
        step -> {
          if (log.equals(logs.find(table))) {
            body.accept(step);
          }
        });
    return log.equals(logs.find(table));
  }
}
