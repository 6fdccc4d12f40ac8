package dev.braid.engine.upkeep;

import com.google.common.collect.Comparators;
import dev.braid.core.time.Hlc;
import dev.braid.engine.catalog.Cdc;
import dev.braid.engine.catalog.Table;
import dev.braid.engine.changelog.ChangeLog;
import dev.braid.engine.changelog.ChangeLogs;
import dev.braid.engine.changelog.Hold;
import dev.braid.engine.changelog.Sweep;
import dev.braid.engine.commit.Committer;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.Store;
import dev.braid.engine.timeline.Step;
import dev.braid.engine.timeline.Timeline;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Removes the changes that nothing needs any more, and keeps the holds that say what is needed. */
public final class Retention {
  private static final Duration KEPT = Duration.ofDays(7);
  private static final Duration HOLD_LIFE = Duration.ofDays(30);

  /** How much is removed from a log before its space is worth giving back unasked. */
  private static final long RECLAIM_BYTES = 64 << 20;

  /** What sweeps of one log remember. Its monitor lets one run at a time. */
  private static final class Progress {
    /** No retained event is older. */
    long oldest;

    long unreclaimed;
  }

  private final Store store;
  private final Timeline timeline;
  private final Committer committer;
  private final ChangeLogs logs;
  private final Map<ChangeLog, Progress> progress =
      Collections.synchronizedMap(new WeakHashMap<>());

  public Retention(Store store, Timeline timeline, Committer committer, ChangeLogs logs) {
    this.store = store;
    this.timeline = timeline;
    this.committer = committer;
    this.logs = logs;
  }

  /** Keeps a stream's changes after a timestamp for a holder, or with null lets go. */
  public void hold(Cdc cdc, String holder, @Nullable Hlc after) {
    committer.write(
        step -> {
          if (after == null) {
            logs.of(cdc).release(holder, step);
          } else {
            logs.of(cdc)
                .hold(
                    new Hold(holder, after, Instant.ofEpochMilli(timeline.clock().millis())), step);
          }
        });
  }

  /**
   * Removes a table's expired changes.
   *
   * @param reclaim whether to give their space back at once, however little it is
   */
  public void apply(Table table, boolean reclaim) {
    ChangeLog log = logs.find(table);
    if (log == null) {
      return;
    }
    if (log.holds().stream().anyMatch(this::isAbandoned)) {
      whileCurrent(
          table,
          log,
          step ->
              log.holds().stream()
                  .filter(this::isAbandoned)
                  .forEach(hold -> log.release(hold.holder(), step)));
    }
    Progress known = progress.computeIfAbsent(log, unused -> new Progress());
    synchronized (known) {
      Hlc horizon = horizon(table, log);
      boolean more = true;
      while (more && known.oldest <= horizon.value() && log.hasEvents()) {
        more = sweep(table, log, horizon, known);
      }
      if (known.unreclaimed >= (reclaim ? 1 : RECLAIM_BYTES)) {
        known.unreclaimed = 0;
        store.reclaim(
            Family.LOG, Layout.table(table.id()), Layout.block(table.id(), known.oldest, 0));
      }
    }
  }

  private boolean sweep(Table table, ChangeLog log, Hlc horizon, Progress known) {
    long unseen = timeline.committed() + 1;
    Sweep sweep = new Sweep(store, timeline, table, log, horizon);
    long oldest = Math.min(unseen, sweep.oldestLeft());
    if (sweep.isEmpty()) {
      known.oldest = oldest;
      return false;
    }
    AtomicBoolean deleted = new AtomicBoolean();
    whileCurrent(
        table,
        log,
        step -> {
          // A hold or a longer lookback may have come since the sweep began.
          if (sweep.newest() <= horizon(step.catalog().current(table), log).value()) {
            sweep.delete(step);
            deleted.set(true);
          }
        });
    if (deleted.get()) {
      known.oldest = oldest;
      known.unreclaimed += sweep.bytes();
    }
    return deleted.get();
  }

  private void whileCurrent(Table table, ChangeLog log, Consumer<Step> body) {
    committer.remove(
        step -> {
          if (log.equals(logs.find(table))) {
            body.accept(step);
          }
        });
  }

  /** The newest timestamp whose events may go. */
  private Hlc horizon(Table table, ChangeLog log) {
    Optional<Duration> lookback = table.properties().lookback();
    Hlc aged = Hlc.endOf(timeline.clock().millis() - lookback.orElse(KEPT).toMillis() - 1);
    if (lookback.isPresent()) {
      return aged;
    }
    return log.holds().stream().map(Hold::after).reduce(aged, Comparators::min);
  }

  private boolean isAbandoned(Hold hold) {
    return hold.seenAt().plus(HOLD_LIFE).isBefore(timeline.clock().instant());
  }
}
