package dev.braid.core.group.member;

import dev.braid.core.event.PackedEvent;
import dev.braid.core.group.intake.Kind;
import dev.braid.core.group.intake.Slice;
import dev.braid.core.lineage.Cursor;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * An item from when it leaves its slice until it is finished.
 *
 * <pre>
 * WAITING --its row is free--> READY --> RUNNING --> finished
 *                                ^          |
 *                                +- BACKOFF +
 * </pre>
 */
final class Task<T> {
  enum State {
    WAITING,
    READY,
    RUNNING,
    BACKOFF
  }

  final Backlog<T> backlog;
  final long number;
  final long weight;
  final LongConsumer free;
  T item;
  long row;
  State state = State.READY;

  /** It will not be started, or started again, by this member. */
  boolean cancelled;

  /** A call that timed out may still be at work, and must not be overtaken by its own retry. */
  boolean stray;

  /** The next task of the same row. */
  @Nullable Task<T> follower;

  /** Its neighbours among the unfinished tasks of its backlog. */
  @Nullable Task<T> previous;

  @Nullable Task<T> next;

  int failures;
  long retryAt;
  long firstStartedAt;
  @Nullable Throwable lastFailure;

  /** Why the handler was given up on, once it has been. */
  @Nullable Throwable givenUp;

  private final @Nullable IntFunction<Slice<T>> splitter;
  private IntFunction<Cursor> cursors;
  private final int index;

  Task(Backlog<T> backlog, long number, Slice<T> slice, int index, Kind<T> kind) {
    this.backlog = backlog;
    this.number = number;
    this.item = slice.items().get(index);
    this.weight = kind.weight(item);
    this.free = slice.free();
    this.cursors = slice.before();
    this.splitter = slice.split();
    this.index = index;
  }

  Cursor before() {
    return cursors.apply(index);
  }

  /** The item's events as items of their own, or null if it cannot be divided. */
  @Nullable Slice<T> split() {
    return splitter != null && item instanceof List<?> batch && batch.size() > 1
        ? splitter.apply(index)
        : null;
  }

  /** Lets go of the page that it came in, as it may wait for long. */
  @SuppressWarnings("unchecked") // An event is replaced by an event.
  void detach() {
    Cursor before = before();
    cursors = unused -> before;
    if (item instanceof PackedEvent event) {
      item = (T) event.detach();
    }
  }
}
