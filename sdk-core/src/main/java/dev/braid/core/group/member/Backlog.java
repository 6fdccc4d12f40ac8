package dev.braid.core.group.member;

import static java.util.Objects.requireNonNull;

import dev.braid.core.group.GroupState;
import dev.braid.core.group.Unit;
import dev.braid.core.group.intake.Intake;
import dev.braid.core.group.intake.Kind;
import dev.braid.core.group.intake.Slice;
import dev.braid.core.lineage.Cursor;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The work under one lease that has been read and not finished, and the checkpoint before it. */
final class Backlog<T> {
  final Unit unit;
  final GroupState.Lease lease;
  final Intake.Supply supply;
  final Queue<Task<T>> ready = new ArrayDeque<>();
  private final Queue<Slice<T>> slices = new ArrayDeque<>();
  private final Kind<T> kind;

  /** How many items of the first slice have become tasks. */
  private int taken;

  private long tasksMade;
  private @Nullable Task<T> first;
  private @Nullable Task<T> last;

  /** While the supply is paused, the point after all that is kept. */
  private @Nullable Cursor cutAt;

  long highestStarted;
  int running;
  int failing;
  boolean inRotation;

  /** It is to finish what it has started, and then give up its lease. */
  boolean releasing;

  /** It starts nothing more, even if that leaves holes that the next owner will repeat around. */
  boolean abandoned;

  Backlog(
      Unit unit, GroupState.Lease lease, Kind<T> kind, Function<Backlog<T>, Intake.Supply> supply) {
    this.unit = unit;
    this.lease = lease;
    this.kind = kind;
    this.supply = supply.apply(this);
  }

  /** The end of the unbroken run of finished work. */
  Cursor checkpoint() {
    return first != null ? first.before() : afterTasks();
  }

  private Cursor afterTasks() {
    if (!slices.isEmpty()) {
      return slices.element().before().apply(taken);
    }
    return cutAt != null ? cutAt : supply.cursor();
  }

  boolean isEmpty() {
    return first == null && slices.isEmpty();
  }

  /** Whether its lease can be given up now. */
  boolean isReleased() {
    return releasing && running == 0 && (first == null || abandoned);
  }

  @Nullable Task<T> firstTask() {
    return first;
  }

  /** The oldest item that is not finished. */
  @Nullable T oldest() {
    return first != null
        ? first.item
        : slices.isEmpty() ? null : slices.element().items().get(taken);
  }

  void add(Slice<T> slice) {
    slices.add(slice);
  }

  /** Makes the next item a task. */
  @Nullable Task<T> admit() {
    Slice<T> slice = slices.peek();
    if (slice == null) {
      return null;
    }
    Task<T> task = new Task<>(this, ++tasksMade, slice, taken, kind);
    if (++taken == slice.items().size()) {
      slices.remove();
      taken = 0;
    }
    task.previous = last;
    if (last == null) {
      first = task;
    } else {
      last.next = task;
    }
    last = task;
    return task;
  }

  void remove(Task<T> task) {
    if (task.previous == null) {
      first = task.next;
    } else {
      task.previous.next = task.next;
    }
    if (task.next == null) {
      last = task.previous;
    } else {
      task.next.previous = task.previous;
    }
    task.previous = null;
    task.next = null;
  }

  /** Stops reading and drops all after the highest task started, passing on the tasks among it. */
  void cut(Consumer<Task<T>> dropped) {
    cutAt = afterTasks();
    supply.pause();
    for (Slice<T> slice; (slice = slices.poll()) != null; taken = 0) {
      slice
          .free()
          .accept(
              slice.items().subList(taken, slice.items().size()).stream()
                  .mapToLong(kind::weight)
                  .sum());
    }
    for (Task<T> task; (task = last) != null && task.number > highestStarted; ) {
      cutAt = task.before();
      remove(task);
      dropped.accept(task);
    }
  }

  /** Reads again what was cut. */
  void resume() {
    supply.resume(requireNonNull(cutAt));
    cutAt = null;
  }
}
