package dev.braid.core.group.member;

import com.google.common.collect.Comparators;
import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.group.Use;
import dev.braid.core.group.WorkerStatus;
import dev.braid.core.group.intake.Intake;
import dev.braid.core.group.intake.Kind;
import dev.braid.core.group.intake.Policy;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.machine.Machine;
import dev.braid.core.machine.Outbox;
import dev.braid.core.reader.Reading;
import dev.braid.core.time.Hlc;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One instance of a consumer group, as a state machine. Besides {@link Machine}'s calls, a runtime
 * asks it for {@link #next} work, runs the handler, and reports the outcome.
 *
 * <pre>
 * running --stop, failure or the end--> stopping --leases given up, or time is up--> stopped
 * </pre>
 */
public final class Member<T> implements Machine {
  /** How long a member that has failed lets its handlers finish. */
  private static final Duration FAILURE_GRACE = Duration.ofSeconds(10);

  /** A handler that has run this long is reported as stuck, though it has not timed out. */
  private static final long SLOW = Duration.ofSeconds(30).toNanos();

  /** Who a member is, and where its group is stored. The group must exist. */
  public record Identity(String id, CheckpointStore store, CheckpointStore.Key key) {}

  /** See {@link WorkerStatus}. */
  public record Counts(long events, long failures, long deadLetters) {}

  private final Identity identity;
  private final Kind<T> kind;
  private final Policy policy;
  private final Reading reading;
  private final LongSupplier clock;
  private final Intake<T> intake;
  private final Dispatcher<T> dispatcher;
  private final Holdings<T> holdings;
  private final Membership<T> membership;

  private long stopBy = Outbox.NEVER;
  private boolean stopped;
  private boolean attention;
  private long polledBytes;
  private boolean atEnd;
  private @Nullable Throwable failure;

  public Member(
      Identity identity,
      Kind<T> kind,
      Policy policy,
      Reading reading,
      LongSupplier clock,
      RandomGenerator random) {
    this.identity = identity;
    this.kind = kind;
    this.policy = policy;
    this.reading = reading;
    this.clock = clock;
    intake = kind.intake(reading, policy, clock, this::touch);
    dispatcher = new Dispatcher<>(kind, policy, random, new Outcomes());
    holdings = new Holdings<>(kind, intake, dispatcher);
    membership = new Membership<>(identity, policy, reading, intake, holdings, clock, random);
  }

  /** Starts the next piece of work, unless there is none or the leases may have run out. */
  public @Nullable Attempt<T> next() {
    long now = clock.getAsLong();
    Attempt<T> attempt =
        stopped || !membership.isValid(now)
            ? null
            : dispatcher.next(now, holdings.backlogs().size());
    attention |=
        attempt == null && dispatcher.isStarved() && dispatcher.finishedBytes != polledBytes;
    return attempt;
  }

  /** Whether {@link #next} may have something. */
  public boolean mayStart() {
    return !stopped && dispatcher.mayStart() && membership.isValid(clock.getAsLong());
  }

  /** Whether no other member can have taken this one's leases. */
  public boolean holdsLeases() {
    return !stopped && membership.isValid(clock.getAsLong());
  }

  public void succeed(Attempt<T> attempt) {
    attention |= attempt.task.failures > 0;
    dispatcher.succeed(attempt);
  }

  public void fail(Attempt<T> attempt, Throwable cause) {
    attention = true;
    dispatcher.fail(attempt, cause, clock.getAsLong());
  }

  /** Reports that the call of an attempt from {@link #takeCancelled} is no longer at work. */
  public void onReturn(Attempt<T> attempt) {
    attention = true;
    dispatcher.onReturn(attempt);
  }

  /** Stops as gracefully as it can, and then reports the cause. */
  @Override
  public void fail(Throwable cause) {
    if (failure == null && !stopped) {
      failure = cause;
    }
    stop(FAILURE_GRACE);
  }

  /** Whether starts and outcomes since the last {@link #poll} call for another. Most do not. */
  public boolean wantsPoll() {
    return attention || dispatcher.finishedBytes - polledBytes >= reading.limits().pageBytes();
  }

  /** The attempts that the runtime is to cancel, each once. */
  public List<Attempt<T>> takeCancelled() {
    return dispatcher.takeCancelled();
  }

  /** While paused it keeps its leases, and starts only what a release needs. */
  public void setPaused(boolean paused) {
    dispatcher.setPaused(paused, holdings.backlogs());
  }

  /** Finishes what has been started, for at most so long, then stores checkpoints and leaves. */
  public void stop(Duration timeout) {
    long now = clock.getAsLong();
    stopBy =
        Math.min(stopBy, now + Math.min(TimeUnit.NANOSECONDS.convert(timeout), Outbox.NEVER / 2));
    membership.leave();
    holdings.releaseAll();
  }

  public boolean isStopped() {
    return stopped;
  }

  public @Nullable Throwable failure() {
    return failure;
  }

  /** The counts that {@link WorkerStatus} has too, which cost nothing to get. */
  public Counts counts() {
    return new Counts(dispatcher.finishedEvents, dispatcher.failures, dispatcher.deadLetters);
  }

  /** The group's position as it was last seen in the store. */
  public @Nullable Position storedPosition() {
    return membership.storedPosition();
  }

  /**
   * Whether the whole group has finished and stored all changes up to a timestamp. Once this member
   * has finished its own share of them, the next {@link #poll} stores that without the usual wait.
   */
  public boolean hasReached(Hlc timestamp) {
    if (intake.mayOweLateEvents()) {
      return false;
    }
    Position stored = membership.storedPosition();
    if (stored != null && intake.hasReached(stored, timestamp)) {
      return true;
    }
    Collection<Cursor> own = holdings.checkpoints().values();
    if (!own.isEmpty()
        && own.stream()
            .allMatch(
                cursor -> cursor.isDrained() || cursor.resolved().compareTo(timestamp) >= 0)) {
      membership.storeFor(timestamp);
    }
    return false;
  }

  @Override
  public void poll(Outbox outbox) {
    attention = false;
    polledBytes = dispatcher.finishedBytes;
    if (stopped) {
      return;
    }
    long now = clock.getAsLong();
    dispatcher.poll(outbox, now);
    if (stopBy != Outbox.NEVER && outbox.isDue(stopBy, now)) {
      holdings.backlogs().stream()
          .filter(backlog -> !backlog.abandoned)
          .forEach(dispatcher::abandon);
      dispatcher.cancelRunning();
      if (!membership.hasLeft() && outbox.isDue(stopBy + policy.lease().toNanos() / 2, now)) {
        fail(
            new BraidException(
                "A worker of group "
                    + identity.key().group()
                    + " stopped but could not reach its checkpoint store."
                    + " Nothing is lost: the changes since its last checkpoint will be delivered again."));
        stopped = true;
        return;
      }
    }
    intake.setIdleInterval(membership.idleInterval());
    intake.poll(outbox, dispatcher.isStarved());
    // Looking for the group's end costs a pass over all partitions, so it waits for this member's.
    boolean wasAtEnd = atEnd;
    atEnd =
        reading.isBounded()
            && !dispatcher.hasRunning()
            && !dispatcher.mayStart()
            && intake.hasReadAll();
    if (atEnd && !wasAtEnd) {
      membership.touch();
    }
    long work = dispatcher.finishedEvents + intake.marks();
    membership.poll(outbox, work, dispatcher.isIdle());
    if (membership.isFinished() && stopBy == Outbox.NEVER) {
      stop(policy.timeout());
      membership.poll(outbox, work, dispatcher.isIdle());
    }
    stopped = stopBy != Outbox.NEVER && membership.hasLeft() && !dispatcher.hasRunning();
  }

  @Override
  public void wake() {
    intake.wake();
  }

  /** From now on, the runtime calls {@link #onStoreChange} after each write of the group. */
  public void stopPollingStore() {
    membership.stopPolling();
  }

  /** The group may have changed in its store. */
  public void onStoreChange() {
    membership.markStale();
  }

  /** Takes the wall-clock time to measure lag from, and the failure of a call being retried. */
  public WorkerStatus status(Instant wallClock, @Nullable Throwable outage) {
    long now = clock.getAsLong();
    WorkerStatus.State state =
        stopped
            ? (failure == null ? WorkerStatus.State.STOPPED : WorkerStatus.State.FAILED)
            : stopBy != Outbox.NEVER
                ? WorkerStatus.State.STOPPING
                : dispatcher.isPaused() ? WorkerStatus.State.PAUSED : WorkerStatus.State.RUNNING;
    return new WorkerStatus(
        identity.id(),
        state,
        holdings.backlogs().stream().map(backlog -> status(backlog, now, wallClock)).toList(),
        dispatcher.finishedEvents,
        dispatcher.failures,
        dispatcher.deadLetters,
        Duration.ofNanos(now - membership.storedAt()),
        failure != null ? failure : outage);
  }

  private WorkerStatus.Lease status(Backlog<T> backlog, long now, Instant wallClock) {
    T oldest = backlog.oldest();
    Instant checkpoint = backlog.checkpoint().timestamp().toInstant();
    Instant behind =
        oldest != null
            ? kind.timestamp(oldest).toInstant()
            : backlog.supply.isCaughtUp() ? wallClock : checkpoint;
    WorkerStatus.Stuck stuck = null;
    for (Task<T> task = backlog.firstTask(); task != null && stuck == null; task = task.next) {
      if (task.failures > 0
          || (task.state == Task.State.RUNNING
              && kind.use() != Use.TURNS
              && now - task.firstStartedAt >= SLOW)) {
        stuck =
            new WorkerStatus.Stuck(
                kind.describe(task.item),
                task.failures,
                Duration.ofNanos(now - task.firstStartedAt),
                task.lastFailure);
      }
    }
    return new WorkerStatus.Lease(
        reading.feeds().get(backlog.unit.stream()).name().toString(),
        backlog.unit.partition(),
        checkpoint,
        Comparators.max(Duration.ZERO, Duration.between(behind, wallClock)),
        stuck);
  }

  private void touch() {
    attention = true;
    membership.touch();
  }

  private final class Outcomes implements Dispatcher.Listener<T> {
    @Override
    public void onQuiet(Backlog<T> backlog) {
      if (backlog.releasing || backlog.checkpoint().isDrained()) {
        touch();
      }
    }

    @Override
    public void onOutOfRetries(Task<T> task, Throwable cause) {
      fail(
          new BraidException(
              "The handler of group "
                  + identity.key().group()
                  + " failed "
                  + (task.failures == 1 ? "once" : task.failures + " times")
                  + " on "
                  + kind.describe(task.item)
                  + ", so the worker has stopped before it. Mend the handler, or add deadLetter() to go past such changes.",
              cause));
    }
  }
}
