package dev.braid.engine.commit;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.bytes.ByteSink;
import dev.braid.engine.changelog.ChangeLogs;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.storage.Store;
import dev.braid.engine.timeline.Step;
import dev.braid.engine.timeline.Timeline;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The queue that every writer goes through, first come first served. The thread at its head writes,
 * and takes along the commits that wait behind it, so they share one sync and a lone writer never
 * waits for another thread.
 */
public final class Committer {
  private static final int GROUP_BYTES = 4 << 20;

  /** A place in the queue, for a commit or, with no transaction, for exclusive work. */
  private final class Turn {
    final @Nullable Transaction transaction;
    final Condition called = lock.newCondition();
    @Nullable Throwable failure;
    boolean done;

    Turn(@Nullable Transaction transaction) {
      this.transaction = transaction;
    }
  }

  private final Store store;
  private final Timeline timeline;
  private final ChangeLogs logs;
  private final Expiries expiries;
  private final ReentrantLock lock = new ReentrantLock();
  private final Deque<Turn> queue = new ArrayDeque<>();
  private volatile @Nullable Thread exclusive;

  // Used only by the head of the queue.
  private final RecentDeletes deletes = new RecentDeletes();
  private final RecentRows recent = new RecentRows();
  private final ByteSink block = new ByteSink(4096);

  public Committer(Store store, Timeline timeline, ChangeLogs logs, Expiries expiries) {
    this.store = store;
    this.expiries = expiries;
    this.timeline = timeline;
    this.logs = logs;
  }

  public Transaction begin() {
    return new Transaction(store, timeline, this);
  }

  /**
   * Runs a statement and commits it. After a conflict it runs once more, with other writers held
   * off.
   */
  public <T> T autoCommit(Function<Transaction, T> statement) {
    try {
      return attempt(statement);
    } catch (EngineException e) {
      if (!ErrorCode.CONFLICT.matches(e)) {
        throw e;
      }
      return exclusively(() -> timeline.standingStill(() -> attempt(statement)));
    }
  }

  private <T> T attempt(Function<Transaction, T> statement) {
    Transaction transaction = begin();
    T result = statement.apply(transaction);
    transaction.commit();
    return result;
  }

  /** Runs work while nobody else writes. It may commit, and use the timeline's writes. */
  @CanIgnoreReturnValue
  public <T> T exclusively(Supplier<T> work) {
    if (Thread.currentThread().equals(exclusive)) {
      return work.get();
    }
    List<Turn> turns = awaitTurn(new Turn(null));
    exclusive = Thread.currentThread();
    try {
      return work.get();
    } finally {
      exclusive = null;
      leave(turns);
    }
  }

  /** Makes one {@link Timeline#write} in its turn. */
  public void write(Consumer<Step> body) {
    alone(() -> timeline.write(body));
  }

  /** Makes one {@link Timeline#remove} in its turn. */
  public void remove(Consumer<Step> body) {
    alone(() -> timeline.remove(body));
  }

  /** Runs work that has no result {@link #exclusively}. */
  public void alone(Runnable work) {
    exclusively(
        () -> {
          work.run();
          return true;
        });
  }

  /** Makes a transaction a part of a step of the thread whose turn it is. */
  public void commitWithin(Step step, Transaction transaction) {
    groupIn(step).add(transaction, true);
  }

  /** Makes commits of the database's own, in their turn. */
  void commit(Consumer<CommitGroup> body) {
    write(step -> body.accept(groupIn(step)));
  }

  void commit(Transaction transaction) {
    Turn turn = new Turn(transaction);
    if (Thread.currentThread().equals(exclusive)) {
      writeGroup(List.of(turn));
    } else {
      List<Turn> group = awaitTurn(turn);
      if (!group.isEmpty()) {
        writeGroup(group);
        leave(group);
      }
    }
    if (turn.failure != null) {
      Throwables.throwIfUnchecked(turn.failure);
    }
  }

  /**
   * Waits until a turn is at the head, and gives the turns that it serves; none if another served
   * it. It ignores interrupts, as a commit that is queued may be written at any moment.
   */
  private List<Turn> awaitTurn(Turn turn) {
    lock.lock();
    try {
      queue.add(turn);
      while (!turn.done && !turn.equals(queue.peek())) {
        turn.called.awaitUninterruptibly();
      }
      if (turn.done) {
        return List.of();
      }
      List<Turn> group = new ArrayList<>();
      long bytes = 0;
      for (Turn next : queue) {
        bytes += next.transaction == null ? GROUP_BYTES : next.transaction.bytes();
        if (!group.isEmpty() && bytes > GROUP_BYTES) {
          break;
        }
        group.add(next);
      }
      return group;
    } finally {
      lock.unlock();
    }
  }

  private void leave(List<Turn> served) {
    lock.lock();
    try {
      for (Turn turn : served) {
        queue.remove();
        turn.done = true;
        turn.called.signal();
      }
      if (!queue.isEmpty()) {
        queue.element().called.signal();
      }
    } finally {
      lock.unlock();
    }
  }

  /** Never throws: each turn's own thread throws its failure. */
  private void writeGroup(List<Turn> turns) {
    try {
      timeline.write(
          step -> {
            CommitGroup group = groupIn(step);
            for (Turn turn : turns) {
              try {
                group.add(requireNonNull(turn.transaction), turn.equals(Iterables.getLast(turns)));
              } catch (EngineException e) {
                turn.failure = e;
              }
            }
          });
    } catch (RuntimeException | Error e) {
      turns.forEach(turn -> turn.failure = e);
    }
  }

  private CommitGroup groupIn(Step step) {
    return new CommitGroup(store, logs, deletes, recent, expiries, step, block);
  }
}
