package dev.braid.engine.upkeep;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.braid.engine.catalog.Table;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.Store;
import dev.braid.engine.timeline.Timeline;
import java.util.Queue;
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
  private static final ScheduledThreadPoolExecutor THREADS =
      new ScheduledThreadPoolExecutor(
          2, new ThreadFactoryBuilder().setDaemon(true).setNameFormat("braid-upkeep-%d").build());

  private final Store store;
  private final Timeline timeline;
  private final Partitioner partitioner;
  private final Retention retention;
  private final Queue<Runnable> chores = new ConcurrentLinkedQueue<>();
  private @Nullable Future<?> rounds;
  private volatile boolean stopped;
  private long balancedAt;
  private boolean failing;

  public Housekeeper(Store store, Timeline timeline, Partitioner partitioner, Retention retention) {
    this.store = store;
    this.timeline = timeline;
    this.partitioner = partitioner;
    this.retention = retention;
  }

  public synchronized void start() {
    rounds =
        THREADS.scheduleWithFixedDelay(
            this::round, ROUND_MILLIS, ROUND_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** Gives back, in a later round, the space of what a table had in some families. */
  public void reclaimLater(Table table, Family... families) {
    for (Family family : families) {
      chores.add(
          () -> store.reclaim(family, Layout.table(table.id()), Layout.table(table.id() + 1)));
    }
  }

  private void round() {
    try {
      long committed = timeline.committed();
      boolean written = committed != balancedAt;
      for (Table table : timeline.catalog().tables()) {
        tend(table, written);
      }
      if (written) {
        partitioner.saveSizes();
        balancedAt = committed;
      }
      for (Runnable chore = chores.poll(); chore != null; chore = chores.poll()) {
        chore.run();
      }
      failing = false;
    } catch (RuntimeException | OutOfMemoryError e) {
      if (!stopped && !failing) {
        LOG.log(
            System.Logger.Level.WARNING,
            "Retention and automatic splits failed, and will be tried again.",
            e);
      }
      failing = true;
    }
  }

  private void tend(Table table, boolean written) {
    try {
      retention.apply(table, false);
      boolean more = written;
      while (more) {
        more = partitioner.balance(timeline.catalog().current(table));
      }
    } catch (EngineException e) {
      if (!ErrorCode.TABLE_UNDEFINED.matches(e)) {
        throw e;
      }
    }
  }

  /** Starts no more rounds. One that is running ends when it finds the database closed. */
  public synchronized void stop() {
    stopped = true;
    if (rounds != null) {
      rounds.cancel(false);
    }
    store.stopReclaiming();
    partitioner.saveSizes();
  }
}
