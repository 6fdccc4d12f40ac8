package dev.braid.engine.upkeep;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.braid.core.time.Hlc;
import dev.braid.engine.capture.Captures;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.commit.Expiries;
import dev.braid.engine.commit.RowUpkeep;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.row.StoredRow;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.Store;
import dev.braid.engine.table.Table;
import dev.braid.engine.timeline.Timeline;
import dev.braid.engine.view.Views;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Does a database's background work, on threads that all databases share. An idle round touches no
 * disk.
 */
public final class Housekeeper {
  private static final System.Logger LOG = System.getLogger(Housekeeper.class.getName());
  private static final long ROUND_MILLIS = 250;

  /**
   * Sizes are saved and lineages pruned in every so many rounds. Commits wait for these, and a
   * crash loses only some accuracy.
   */
  private static final int ROUNDS_PER_SAVE = 16;

  /** A clock that moves further between two rounds has jumped. */
  private static final long JUMP_MILLIS = 2 * ROUND_MILLIS;

  private static final ScheduledThreadPoolExecutor THREADS =
      new ScheduledThreadPoolExecutor(
          2, new ThreadFactoryBuilder().setDaemon(true).setNameFormat("braid-upkeep-%d").build());

  static {
    THREADS.setRemoveOnCancelPolicy(true);
  }

  private final Store store;
  private final Captures captures;
  private final Views views;
  private final RowUpkeep rows;
  private final Expiries expiries;
  private final Alarm nextExpiry;
  private final Timeline timeline;
  private final Partitioner partitioner;
  private final Retention retention;
  private final Pruner pruner;
  private final Queue<Runnable> chores = new ConcurrentLinkedQueue<>();

  /** By id. Only these tables' partitions are looked at, as another may have thousands. */
  private final Set<Integer> unbalanced = new HashSet<>();

  private final Set<Integer> unsaved = new HashSet<>();
  private @Nullable Future<?> rounds;
  private volatile boolean stopped;
  private long tendedAt;
  private long roundMillis;

  private long roundsDone;
  private volatile boolean failing;

  public Housekeeper(
      Store store,
      Timeline timeline,
      Partitioner partitioner,
      Retention retention,
      Pruner pruner,
      Captures captures,
      Views views,
      RowUpkeep rows,
      Expiries expiries) {
    this.store = store;
    this.timeline = timeline;
    this.partitioner = partitioner;
    this.retention = retention;
    this.pruner = pruner;
    this.captures = captures;
    this.views = views;
    this.rows = rows;
    this.expiries = expiries;
    nextExpiry = new Alarm(THREADS, timeline.clock(), () -> attempt(this::expire));
  }

  public synchronized void start() {
    timeline.catalog().tables().forEach(table -> unbalanced.add(table.id()));
    expiries.onEarlier(this::wakeAt);
    wakeAt(expiries.next());
    rounds =
        THREADS.scheduleWithFixedDelay(
            () -> attempt(this::round), ROUND_MILLIS, ROUND_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** Does some work in the next round. */
  public void later(Runnable chore) {
    chores.add(chore);
  }

  /** Gives back, in a later round, the space of what was deleted of a table, stream or view. */
  public void reclaimLater(int id) {
    chores.add(
        () -> {
          List<Family> families =
              new ArrayList<>(List.of(Family.LOG, Family.INDEX, Family.DERIVED));
          if (timeline.catalog().findStored(id) == null) {
            families.addAll(List.of(Family.ROWS, Family.EXPIRY));
          }
          families.forEach(family -> store.reclaim(family, Layout.table(id), Layout.table(id + 1)));
        });
  }

  private void wakeAt(long expiry) {
    if (expiry != StoredRow.NEVER && !failing) {
      nextExpiry.set(new Hlc(expiry).epochMilli());
    }
  }

  private void expire() {
    unlessDropped(rows::expire);
    wakeAt(expiries.next());
  }

  /** Rounds expire rows too, as an alarm misses a clock that jumps. */
  private void round() {
    boolean noting = roundsDone++ % ROUNDS_PER_SAVE == 0;
    long before = roundMillis;
    roundMillis = timeline.clock().millis();
    // With nothing written, only time makes work due, and that can wait for the next note.
    if (!noting
        && !failing
        && timeline.committed() == tendedAt
        && chores.isEmpty()
        && roundMillis - before < JUMP_MILLIS) {
      return;
    }
    expire();
    long committed = timeline.committed();
    unbalanced.addAll(timeline.takeTouched());
    unsaved.addAll(unbalanced);
    for (Capture capture : timeline.catalog().captures()) {
      views.follow(capture);
      unlessDropped(() -> captures.of(capture).trim());
    }
    for (Table table : timeline.catalog().storedTables()) {
      unlessDropped(() -> tend(table, unbalanced.contains(table.id())));
    }
    unbalanced.clear();
    tendedAt = committed;
    if (noting) {
      timeline.catalog().tables().forEach(table -> unlessDropped(() -> pruner.prune(table)));
      if (!unsaved.isEmpty()) {
        partitioner.saveSizes(table -> unsaved.contains(table.id()));
        unsaved.clear();
      }
    }
    for (Runnable chore = chores.peek(); chore != null; chore = chores.peek()) {
      unlessDropped(chore);
      chores.remove();
    }
    failing = false;
  }

  private void attempt(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | OutOfMemoryError e) {
      if (!stopped && !failing) {
        LOG.log(
            System.Logger.Level.WARNING,
            "The database's background work failed, and will be tried again.",
            e);
      }
      failing = true;
    }
  }

  private void tend(Table table, boolean written) {
    retention.apply(table, false);
    boolean more = written && !table.isDropped();
    while (more) {
      more = partitioner.balance(timeline.catalog().current(table));
    }
  }

  private static void unlessDropped(Runnable work) {
    try {
      work.run();
    } catch (EngineException e) {
      if (!ErrorCode.TABLE_UNDEFINED.matches(e)) {
        throw e;
      }
    }
  }

  /** Starts no more rounds. One that is running ends when it finds the database closed. */
  public synchronized void stop() {
    stopped = true;
    nextExpiry.stop();
    if (rounds != null) {
      rounds.cancel(false);
    }
    store.stopReclaiming();
    partitioner.saveSizes(table -> true);
  }
}
