package dev.braid.core.group.intake;

import static com.google.common.base.Preconditions.checkState;

import dev.braid.core.Position;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The time for which one worker has all of a group's streams to itself. It reads them on its own,
 * from {@link #position}, and says how far it has come. Thread-safe.
 *
 * <p>Beside the position it can keep a note of up to a few megabytes, such as what it is about to
 * send. The two are stored together and only under the lease, and moving the group clears the note.
 */
public final class Turn {
  /** A position and its note, and who waits for them to be stored. */
  static final class Mark {
    final long serial;
    final Position position;
    final byte[] note;
    final CompletableFuture<Boolean> stored;

    Mark(long serial, Position position, byte[] note, CompletableFuture<Boolean> stored) {
      this.serial = serial;
      this.position = position;
      this.note = note;
      this.stored = stored;
    }
  }

  private final CompletableFuture<@Nullable Void> ending = new CompletableFuture<>();
  private volatile Mark mark;
  private volatile Runnable poll = () -> {};
  private volatile BooleanSupplier lease = () -> false;

  private final boolean first;

  Turn(Position position, byte[] note, boolean first) {
    this.first = first;
    mark = new Mark(0, position, note, CompletableFuture.completedFuture(true));
  }

  /** Whether the group is new: it has had no turn before this, and has never been moved. */
  public boolean isFirst() {
    return first;
  }

  /** The group's checkpoint, or what this turn has since put in its place. */
  public Position position() {
    return mark.position;
  }

  /** What goes with {@link #position}; empty for nothing. The array is not to be changed. */
  public byte[] note() {
    return mark.note;
  }

  /**
   * Replaces the position and the note. They are stored within half a second, and at the end of the
   * turn.
   */
  public void advance(Position position, byte[] note) {
    replace(position, note, CompletableFuture.completedFuture(true));
  }

  /**
   * As {@link #advance}, but blocks until they are stored, or returns false when the turn is
   * ending.
   */
  public boolean save(Position position, byte[] note) {
    CompletableFuture<Boolean> stored = new CompletableFuture<>();
    replace(position, note, stored);
    if (ending.isDone()) {
      stored.complete(false);
    }
    return stored.join();
  }

  private void replace(Position position, byte[] note, CompletableFuture<Boolean> stored) {
    synchronized (this) {
      checkState(mark.stored.isDone(), "The turn's last save has not returned.");
      mark = new Mark(mark.serial + 1, position, note, stored);
    }
    poll.run();
  }

  /**
   * Whether new work may start: the turn is not ending, and no other worker can have taken over.
   */
  public boolean isActive() {
    return !ending.isDone() && lease.getAsBoolean();
  }

  /**
   * Completes when the worker is stopping, the group is being moved or the lease is lost. The
   * handler is then to finish what it has started, and end. What is chained to this must return at
   * once.
   */
  public CompletableFuture<?> ending() {
    return ending.copy();
  }

  void attach(Runnable poller, BooleanSupplier holdsLease) {
    poll = poller;
    lease = holdsLease;
  }

  Mark mark() {
    return mark;
  }

  void end() {
    ending.complete(null);
    mark.stored.complete(false);
  }

  @Override
  public String toString() {
    return "its turn at " + position().timestamp();
  }
}
