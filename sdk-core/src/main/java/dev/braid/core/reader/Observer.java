package dev.braid.core.reader;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import dev.braid.core.ChangeBatch;
import dev.braid.core.Position;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Progress;
import dev.braid.core.lineage.Topology;
import dev.braid.core.machine.Machine;
import dev.braid.core.machine.Outbox;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.source.Feed;
import dev.braid.core.source.Page;
import dev.braid.core.time.Hlc;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Follows streams through their whole lineage for one subscriber, and stores nothing. A source with
 * a commit order is read in that order, which puts parents before children by itself.
 */
public final class Observer implements Machine {
  private static final long IDLE_BATCH = Duration.ofSeconds(10).toNanos();

  private record Charge(Slot slot, long bytes, long lastTimestamp) {}

  /** Gives a stream's progress from which the event of a page with an index is the next. */
  private record Midway(Follower follower, IntFunction<Progress> before) {}

  private record Queued(ChangeBatch batch, @Nullable Charge charge) {}

  private final Reading reading;
  private final boolean ordered;
  private final LongSupplier clock;
  private final List<Follower> followers = new ArrayList<>();
  private final Deque<Queued> queue = new ArrayDeque<>();
  private final Queue<Charge> ahead =
      new PriorityQueue<>(Comparator.comparingLong(Charge::lastTimestamp));
  private Hlc resolved = Hlc.MIN;
  private long queuedAt;
  private boolean complete;
  private @Nullable Throwable failure;

  /**
   * Starts at a position.
   *
   * @param ordered whether the consumer keeps events until they are resolved. Then each move of the
   *     resolved timestamp makes a batch, and partitions that are ahead of it are held back.
   */
  public Observer(Reading reading, Position from, boolean ordered, LongSupplier clock) {
    this.reading = reading;
    this.ordered = ordered;
    this.clock = clock;
    this.queuedAt = clock.getAsLong();
    for (int i = 0; i < reading.feeds().size(); i++) {
      followers.add(new Follower(reading.feeds().get(i), from.parts().get(i)));
    }
    followers.forEach(Follower::advance);
    report(List.of(), List.of(), null, null);
  }

  /** The next batch, if one has been read. */
  public @Nullable ChangeBatch take() {
    Queued next = queue.poll();
    if (next == null) {
      return null;
    }
    if (next.charge != null) {
      ahead.add(next.charge);
    }
    while (!ahead.isEmpty()
        && (!ordered || ahead.element().lastTimestamp <= next.batch.resolved().value())) {
      Charge charge = ahead.remove();
      charge.slot.free(charge.bytes);
    }
    return next.batch;
  }

  public boolean hasBatch() {
    return !queue.isEmpty();
  }

  /** The timestamp up to which all is read, which a batch reports only now and then. */
  public Hlc reached() {
    return followers.stream()
        .map(follower -> follower.resolved(follower.progress()))
        .min(Comparator.naturalOrder())
        .orElseThrow();
  }

  /** See {@link Reader#mayOweLateEvents}. */
  public boolean mayOweLateEvents() {
    return followers.stream().anyMatch(follower -> follower.reader.mayOweLateEvents());
  }

  /** Whether the last batch has been taken. A {@link #failure} then says if more were due. */
  public boolean isOver() {
    return queue.isEmpty() && (complete || failure != null);
  }

  public @Nullable Throwable failure() {
    return failure;
  }

  @Override
  public void poll(Outbox outbox) {
    if (complete || failure != null) {
      return;
    }
    Hlc behind = null;
    if (ordered && queue.isEmpty()) {
      behind =
          followers.stream()
              .map(follower -> follower.reader.behind())
              .min(Comparator.naturalOrder())
              .orElseThrow();
    }
    for (Follower follower : followers) {
      follower.reader.poll(outbox, behind);
    }
  }

  @Override
  public void wake() {
    followers.forEach(follower -> follower.reader.wake());
  }

  @Override
  public void fail(Throwable cause) {
    if (!complete && failure == null) {
      failure = cause;
    }
  }

  private void report(
      List<PackedEvent> events,
      List<TableSchema> schemaChanges,
      @Nullable Charge charge,
      @Nullable Midway midway) {
    long now = clock.getAsLong();
    boolean news = !events.isEmpty() || !schemaChanges.isEmpty();
    boolean markDue = ordered || now - queuedAt >= IDLE_BATCH;
    if (complete || failure != null || !(news || markDue || reading.isBounded())) {
      return;
    }
    List<Position.Part> parts = new ArrayList<>(followers.size());
    Hlc least = Hlc.MAX;
    boolean inSnapshot = false;
    for (Follower follower : followers) {
      Progress progress = follower.progress();
      parts.add(follower.part.with(progress));
      least = Comparators.min(least, follower.resolved(progress));
      inSnapshot |= progress.inSnapshot();
    }
    boolean moved = least.compareTo(resolved) > 0;
    resolved = Comparators.max(resolved, least);
    complete = !inSnapshot && resolved.compareTo(reading.upTo()) >= 0;
    if (news || (moved && (markDue || complete))) {
      // Marks that nobody has taken must not pile up behind a subscriber that has stalled.
      if (!news && !queue.isEmpty() && isMark(queue.getLast().batch)) {
        queue.removeLast();
      }
      Position position = new Position(parts);
      queue.add(
          new Queued(
              new ChangeBatch(
                  Collections.unmodifiableList(events),
                  schemaChanges,
                  resolved,
                  position,
                  positions(position, events.size(), midway)),
              charge));
      queuedAt = now;
    }
  }

  private IntFunction<Position> positions(Position end, int events, @Nullable Midway midway) {
    int stream = midway == null ? -1 : followers.indexOf(midway.follower);
    IntFunction<Progress> before = midway == null ? null : midway.before;
    return index ->
        Objects.checkIndex(index, events) == events - 1
            ? end
            : end.with(stream, requireNonNull(before).apply(index + 1));
  }

  private static boolean isMark(ChangeBatch batch) {
    return batch.events().isEmpty() && batch.schemaChanges().isEmpty();
  }

  /** Takes one stream from parents to children. */
  private final class Follower implements Reader.Listener {
    private final Reader reader;
    private final Map<String, Slot> slots = new HashMap<>();
    private Position.Part part;
    private @Nullable Topology topology;

    Follower(Feed feed, Position.Part part) {
      this.reader = new Reader(feed, reading, feed.isCommitOrdered(), clock, this);
      this.part = part;
      reader.setIdleInterval(ordered ? 0 : IDLE_BATCH);
    }

    Progress progress() {
      return part.progress().with(Maps.transformValues(slots, Slot::cursor));
    }

    Hlc resolved(Progress progress) {
      return topology == null ? Hlc.MIN : progress.resolved(topology);
    }

    void advance() {
      Progress progress = progress();
      Topology current = reader.topologyFor(progress);
      if (current != null) {
        topology = current;
        progress = progress.advance(current, reading.isCommitOrdered());
      }
      part = part.with(progress);
      slots.keySet().retainAll(progress.cursors().keySet());
      progress
          .cursors()
          .forEach(
              (id, cursor) -> slots.computeIfAbsent(id, unused -> reader.open(id, cursor, false)));
    }

    @Override
    public void onPage(Page page, List<Share> shares, boolean anyDrained) {
      Charge charge = null;
      Midway midway = null;
      for (Share share : shares) {
        // Taken before any handover, as the partition is not drained in the middle of its page.
        Progress progress = progress();
        String partition = share.slot().id;
        midway = new Midway(this, index -> progress.with(Map.of(partition, share.before(index))));
        charge =
            new Charge(
                share.slot(),
                share.weight(),
                share.events().get(share.events().size() - 1).version());
      }
      if (anyDrained) {
        advance();
      }
      report(page.events(), page.schemaChanges(), charge, midway);
    }

    @Override
    public void onLineage() {
      advance();
      report(List.of(), List.of(), null, null);
    }
  }
}
