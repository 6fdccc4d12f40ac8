package dev.braid.engine.timeline;

import static java.util.Objects.requireNonNull;

import dev.braid.core.time.Hlc;
import dev.braid.engine.catalog.Catalog;
import dev.braid.engine.catalog.CatalogRecords;
import dev.braid.engine.catalog.Restores;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.storage.Batch;
import dev.braid.engine.storage.Store;
import dev.braid.engine.table.Table;
import java.time.Clock;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Issues timestamps, makes writes, and says what is resolved. Its caller lets one thread write at a
 * time.
 *
 * <p>The resolved timestamp is a promise that must outlast a crash, so it never passes a stored
 * ceiling, and after a restart timestamps go on from that ceiling. Every write lifts the ceiling a
 * little past the wall clock; an idle database does so when it is asked.
 *
 * <p>A reader takes its data first and {@link #catalog} second. That catalog then knows every
 * schema in the data, and every {@link #remove removal} that the data shows.
 */
public final class Timeline {
  /** A catalog with all changes up to a resolved timestamp, and none after it. */
  public record Moment(Catalog catalog, Hlc resolved) {}

  private static final long LEASE_MILLIS = 500;
  private static final long PAUSE_NANOS = 100_000;
  private static final int MAX_PAUSES = 10;

  private final Store store;
  private final Clock clock;
  private final Restores restores;
  private final Watchers watchers = new Watchers();
  private final Set<Integer> touched = new HashSet<>();
  private Catalog catalog;
  private long lsn;
  private long issued;
  private long reached;
  private long resolved;
  private long ceiling;
  private boolean writing;
  private boolean still;
  private boolean closed;
  private volatile long committed;

  public Timeline(Store store, Clock clock) {
    this.store = store;
    this.clock = clock;
    catalog = CatalogRecords.load(store);
    restores = Restores.load(store);
    Marks marks = Marks.load(store);
    ceiling = marks.ceiling();
    lsn = marks.lsn();
    issued = ceiling;
    resolved = ceiling;
    committed = ceiling;
  }

  public Clock clock() {
    return clock;
  }

  public Restores restores() {
    return restores;
  }

  public Watchers watchers() {
    return watchers;
  }

  public synchronized Catalog catalog() {
    if (closed) {
      throw Store.closedFailure();
    }
    return catalog;
  }

  /** The last lsn that a commit gave an event. */
  public synchronized long lsn() {
    return lsn;
  }

  /** A read that starts after this call sees every commit up to the result. */
  public long committed() {
    return committed;
  }

  /**
   * Like {@link #committed}, for a read of a table. A row that is expired at the result is expired
   * for every later commit too.
   */
  public long readPoint(Table table) {
    return table.hasExpiries() ? now().resolved().value() : committed;
  }

  /** No commit that starts later has an earlier timestamp, even if the clock jumps back. */
  public synchronized long present() {
    reached = Math.max(Math.max(issued, reached), Hlc.startOf(clock.millis()).value());
    return reached;
  }

  /** Runs the only writer's work, during which no row expires. */
  public <T> T standingStill(Supplier<T> work) {
    synchronized (this) {
      now();
      still = true;
    }
    try {
      return work.get();
    } finally {
      synchronized (this) {
        still = false;
      }
    }
  }

  synchronized long expiryTime(long commit) {
    return still ? resolved : commit;
  }

  public synchronized Moment now() {
    Catalog current = catalog();
    long target = present();
    if (!writing && !still && (target <= ceiling || lift())) {
      issued = Math.min(target, ceiling);
      resolved = issued;
    }
    return new Moment(current, new Hlc(resolved));
  }

  /**
   * While the disk takes no writes, time stands still and readers carry on. Writers are told why.
   */
  private boolean lift() {
    long lifted = nextCeiling();
    try {
      store.write(batch -> save(lifted, lsn, batch));
    } catch (EngineException e) {
      return false;
    }
    ceiling = lifted;
    return true;
  }

  /** Stores what is resolved, so that a backup is known to reach it. The caller is the writer. */
  public synchronized void mark() {
    store.write(batch -> save(ceiling, lsn, batch));
  }

  private synchronized long nextCeiling() {
    return Math.max(
        Math.max(ceiling, present()), Hlc.startOf(clock.millis() + LEASE_MILLIS).value());
  }

  private synchronized void save(long ceiling, long lsn, Batch batch) {
    new Marks(ceiling, lsn, issued).save(batch);
  }

  long issue(boolean newMillisecond) {
    if (newMillisecond) {
      awaitMillisecond();
    }
    synchronized (this) {
      long least =
          newMillisecond ? Hlc.startOf(new Hlc(issued).epochMilli() + 1).value() : issued + 1;
      issued = Math.max(least, present());
      return issued;
    }
  }

  /** Issues a timestamp that is not before the last. */
  synchronized long skip(long timestamp) {
    issued = Math.max(issued, timestamp);
    return issued;
  }

  /**
   * Keeps a burst of splits from running ahead of the wall clock. A clock that stands still is not
   * waited out.
   */
  private void awaitMillisecond() {
    long used;
    synchronized (this) {
      used = new Hlc(issued).epochMilli();
    }
    for (int i = 0; i < MAX_PAUSES && clock.millis() == used; i++) {
      LockSupport.parkNanos(PAUSE_NANOS);
    }
  }

  /** The ids of the tables and streams that have been changed since the last call. */
  public synchronized Set<Integer> takeTouched() {
    Set<Integer> taken = Set.copyOf(touched);
    touched.clear();
    return taken;
  }

  /** Makes one durable write, and then its effects. If it throws, nothing in memory has changed. */
  public void write(Consumer<Step> body) {
    watchers.wake(apply(body));
  }

  /**
   * A {@link #write} that deletes what others may be reading. They wait for it in {@link #catalog}.
   */
  public void remove(Consumer<Step> body) {
    Step done;
    synchronized (this) {
      done = apply(body);
    }
    watchers.wake(done);
  }

  /** Gives null if there was nothing to write. */
  private @Nullable Step apply(Consumer<Step> body) {
    Attempt attempt = new Attempt(body);
    try {
      boolean written = store.write(attempt::fill);
      return attempt.finish(written);
    } catch (RuntimeException | Error e) {
      attempt.fail();
      throw e;
    }
  }

  /** From its start to its end the resolved timestamp stays where it is. */
  private final class Attempt {
    private final Consumer<Step> body;
    private final Catalog before;
    private final long lastLsn;
    private @Nullable Step step;
    private long lifted;

    Attempt(Consumer<Step> body) {
      this.body = body;
      synchronized (Timeline.this) {
        before = catalog();
        lastLsn = lsn;
        writing = true;
      }
    }

    void fill(Batch batch) {
      Step filled = new Step(Timeline.this, batch, before, lastLsn);
      body.accept(filled);
      if (!batch.isEmpty()) {
        lifted = nextCeiling();
        save(lifted, filled.lsn(), batch);
        step = filled;
      }
    }

    @Nullable Step finish(boolean written) {
      synchronized (Timeline.this) {
        writing = false;
        if (!written) {
          return null;
        }
        Step done = requireNonNull(step);
        done.effects.forEach(Runnable::run);
        catalog = done.catalog();
        lsn = done.lsn();
        ceiling = lifted;
        resolved = issued;
        committed = issued;
        touched.addAll(done.touched);
        touched.addAll(done.edited);
        return done;
      }
    }

    /**
     * A write that failed in the store may still turn up after a crash, until the store has
     * recovered and taken another. So nothing more is promised before the ceiling is written again.
     */
    void fail() {
      synchronized (Timeline.this) {
        writing = false;
        if (step != null) {
          ceiling = resolved;
        }
      }
    }
  }

  /** Lowers the ceiling to what was used, so that the next run starts at the wall clock. */
  public void close() {
    try {
      synchronized (this) {
        closed = true;
        if (ceiling > issued) {
          store.write(batch -> save(issued, lsn, batch));
        }
      }
    } finally {
      watchers.wakeAll();
    }
  }
}
