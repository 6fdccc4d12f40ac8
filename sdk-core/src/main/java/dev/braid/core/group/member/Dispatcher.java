package dev.braid.core.group.member;

import dev.braid.core.event.PackedEvent;
import dev.braid.core.group.intake.Kind;
import dev.braid.core.group.intake.Policy;
import dev.braid.core.group.intake.Slice;
import dev.braid.core.machine.Outbox;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.TimeoutException;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Decides which item a handler gets next. A row's items run one after the other, and partitions
 * take turns. A partition whose handler has failed starts nothing new until the retry succeeds.
 */
final class Dispatcher<T> {
  /** What the dispatcher tells its member. */
  interface Listener<T> {
    /** A backlog has nothing running or left to run. */
    void onQuiet(Backlog<T> backlog);

    void onOutOfRetries(Task<T> task, Throwable cause);
  }

  private final Kind<T> kind;
  private final Policy policy;
  private final RandomGenerator random;
  private final Listener<T> listener;
  private final boolean byRow;

  /** For each row that has unfinished tasks, the last of them. */
  private final Map<Long, Task<T>> rows = new HashMap<>();

  private final Queue<Backlog<T>> rotation = new ArrayDeque<>();
  private final Queue<Task<T>> backingOff =
      new PriorityQueue<>(Comparator.comparingLong(task -> task.retryAt));
  private final List<Attempt<T>> running = new ArrayList<>();
  private final List<Attempt<T>> toCancel = new ArrayList<>();
  private int busyBacklogs;
  private boolean paused;
  long finishedBytes;
  long finishedEvents;
  long failures;
  long deadLetters;

  Dispatcher(Kind<T> kind, Policy policy, RandomGenerator random, Listener<T> listener) {
    this.kind = kind;
    this.policy = policy;
    this.random = random;
    this.listener = listener;
    this.byRow = kind.isOneRow() && policy.concurrency() > 1;
  }

  void add(Backlog<T> backlog, Slice<T> slice) {
    backlog.add(slice);
    enter(backlog);
  }

  void setPaused(boolean paused, Collection<Backlog<T>> backlogs) {
    this.paused = paused;
    backlogs.forEach(this::enter);
  }

  boolean isPaused() {
    return paused;
  }

  /** Whether {@link #next} may have something. */
  boolean mayStart() {
    return running.size() < policy.concurrency() && !rotation.isEmpty();
  }

  /** Whether nothing is running, ready to run or waiting for a retry. */
  boolean isIdle() {
    return running.isEmpty() && rotation.isEmpty() && backingOff.isEmpty();
  }

  /** Whether a handler could run if other work had been read. */
  boolean isStarved() {
    return !paused && running.size() < policy.concurrency() && rotation.size() <= busyBacklogs;
  }

  /**
   * Starts the next task. Up to a quarter of the places are kept for partitions that have nothing
   * running, so that one whose handlers all hang cannot stop the others.
   */
  @Nullable Attempt<T> next(long now, int backlogs) {
    int places = policy.concurrency() - running.size();
    int kept = Math.min(backlogs - busyBacklogs, (policy.concurrency() + 3) / 4);
    for (int turns = rotation.size(); places > 0 && turns > 0; turns--) {
      Backlog<T> backlog = rotation.remove();
      if (backlog.running > 0 && places <= kept) {
        rotation.add(backlog);
        continue;
      }
      Task<T> task = paused && !backlog.releasing ? null : nextTask(backlog);
      if (task != null) {
        rotation.add(backlog);
        return start(task, now);
      }
      backlog.inRotation = false;
    }
    return null;
  }

  private @Nullable Task<T> nextTask(Backlog<T> backlog) {
    for (Task<T> task; (task = backlog.ready.poll()) != null; ) {
      if (!task.cancelled) {
        return task;
      }
    }
    for (Task<T> task;
        (byRow || backlog.firstTask() == null) && (task = backlog.admit()) != null; ) {
      task.row = byRow ? ((PackedEvent) task.item).keyHash() : backlog.unit.hashCode();
      Task<T> ahead = rows.put(task.row, task);
      if (ahead == null) {
        return task;
      }
      ahead.follower = task;
      task.state = Task.State.WAITING;
      task.detach();
    }
    return null;
  }

  private Attempt<T> start(Task<T> task, long now) {
    Backlog<T> backlog = task.backlog;
    task.state = Task.State.RUNNING;
    if (task.failures == 0) {
      task.firstStartedAt = now;
    }
    backlog.highestStarted = Math.max(backlog.highestStarted, task.number);
    if (backlog.running++ == 0) {
      busyBacklogs++;
    }
    Attempt<T> attempt = new Attempt<>(task, now, running.size());
    running.add(attempt);
    return attempt;
  }

  void succeed(Attempt<T> attempt) {
    if (!end(attempt)) {
      return;
    }
    Task<T> task = attempt.task;
    Backlog<T> backlog = task.backlog;
    backlog.remove(task);
    retire(task);
    finishedBytes += task.weight;
    finishedEvents += kind.count(task.item);
    deadLetters += task.givenUp == null ? 0 : kind.count(task.item);
    if (task.failures > 0 && --backlog.failing == 0 && !backlog.releasing) {
      backlog.resume();
    }
    enter(backlog);
    reportIfQuiet(backlog);
  }

  void fail(Attempt<T> attempt, Throwable cause, long now) {
    if (!end(attempt)) {
      return;
    }
    Task<T> task = attempt.task;
    Backlog<T> backlog = task.backlog;
    failures++;
    task.lastFailure = cause;
    task.state = Task.State.BACKOFF;
    task.detach();
    if (task.failures++ == 0) {
      backlog.failing++;
    }
    backlog.cut(this::cancel);
    boolean outOfRetries = task.givenUp == null && task.failures > policy.retries();
    if (backlog.releasing) {
      abandon(backlog);
    } else if (outOfRetries && !policy.deadLetters()) {
      listener.onOutOfRetries(task, cause);
    } else {
      task.retryAt = outOfRetries ? now : now + policy.backoffNanos(task.failures, random);
      if (!task.stray) {
        backingOff.add(task);
      }
    }
  }

  /** The call of an attempt that was cancelled has returned, so its task can be tried again. */
  void onReturn(Attempt<T> attempt) {
    Task<T> task = attempt.task;
    if (task.stray && !task.cancelled) {
      backingOff.add(task);
    }
    task.stray = false;
  }

  /** A batch that is out of retries is tried one event at a time, so that few are given up on. */
  private void retry(Task<T> task) {
    boolean outOfRetries = task.givenUp == null && task.failures > policy.retries();
    Slice<T> singles = outOfRetries && !task.cancelled ? task.split() : null;
    if (singles == null) {
      task.givenUp = outOfRetries ? task.lastFailure : task.givenUp;
      makeReady(task);
      return;
    }
    Backlog<T> backlog = task.backlog;
    backlog.remove(task);
    retire(task);
    backlog.failing--;
    add(backlog, singles);
    backlog.resume();
  }

  /** Times out the attempts that have run too long, and readies the retries that are due. */
  void poll(Outbox outbox, long now) {
    for (int i = running.size() - 1; i >= 0; i--) {
      Attempt<T> attempt = running.get(i);
      if (outbox.isDue(attempt.startedAt + policy.timeout().toNanos(), now)) {
        toCancel.add(attempt);
        attempt.task.stray = true;
        fail(
            attempt,
            new TimeoutException("The handler did not finish in " + policy.timeout() + "."),
            now);
      }
    }
    while (!backingOff.isEmpty() && outbox.isDue(backingOff.element().retryAt, now)) {
      retry(backingOff.remove());
    }
  }

  /** Finishes everything up to the highest task started, unless a handler is failing. */
  void release(Backlog<T> backlog) {
    backlog.releasing = true;
    backlog.cut(this::cancel);
    if (backlog.failing > 0) {
      abandon(backlog);
    }
    enter(backlog);
    reportIfQuiet(backlog);
  }

  /** Starts nothing more. What is not finished stays in the backlog, and holds its checkpoint. */
  void abandon(Backlog<T> backlog) {
    backlog.releasing = true;
    backlog.abandoned = true;
    backlog.cut(this::cancel);
    for (Task<T> task = backlog.firstTask(); task != null; task = task.next) {
      if (task.state != Task.State.RUNNING) {
        cancel(task);
      }
    }
    reportIfQuiet(backlog);
  }

  /** Stops waiting for the handlers that are running. */
  void cancelRunning() {
    for (Attempt<T> attempt : List.copyOf(running)) {
      end(attempt);
      toCancel.add(attempt);
      attempt.task.state = Task.State.BACKOFF;
      abandon(attempt.task.backlog);
    }
  }

  boolean hasRunning() {
    return !running.isEmpty();
  }

  /** The attempts that nobody waits for any more, each once. */
  List<Attempt<T>> takeCancelled() {
    List<Attempt<T>> taken = List.copyOf(toCancel);
    toCancel.clear();
    return taken;
  }

  private boolean end(Attempt<T> attempt) {
    if (attempt.index < 0) {
      return false;
    }
    Attempt<T> moved = running.remove(running.size() - 1);
    if (moved.index != attempt.index) {
      moved.index = attempt.index;
      running.set(moved.index, moved);
    }
    attempt.index = -1;
    if (--attempt.task.backlog.running == 0) {
      busyBacklogs--;
    }
    return true;
  }

  private void cancel(Task<T> task) {
    if (task.cancelled) {
      return;
    }
    task.cancelled = true;
    if (task.state == Task.State.WAITING) {
      task.free.accept(task.weight);
    } else {
      retire(task);
    }
  }

  /** Frees a task's memory, and gives its row to the next task that wants it. */
  private void retire(Task<T> task) {
    task.free.accept(task.weight);
    Task<T> follower = task.follower;
    while (follower != null && follower.cancelled) {
      follower = follower.follower;
    }
    task.follower = null;
    if (follower == null) {
      rows.remove(task.row);
    } else {
      makeReady(follower);
    }
  }

  private void makeReady(Task<T> task) {
    task.state = Task.State.READY;
    task.backlog.ready.add(task);
    enter(task.backlog);
  }

  private void enter(Backlog<T> backlog) {
    if (!backlog.inRotation) {
      backlog.inRotation = true;
      rotation.add(backlog);
    }
  }

  private void reportIfQuiet(Backlog<T> backlog) {
    if (backlog.isEmpty() || backlog.isReleased()) {
      listener.onQuiet(backlog);
    }
  }
}
