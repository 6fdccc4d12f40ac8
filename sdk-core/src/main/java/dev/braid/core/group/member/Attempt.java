package dev.braid.core.group.member;

import org.jspecify.annotations.Nullable;

/** One call of the handler, or of the dead letter handler. Only its first outcome counts. */
public final class Attempt<T> {
  final Task<T> task;
  final long startedAt;
  private final T item;
  private final @Nullable Throwable givenUp;

  /** Its place among the running attempts, or -1 once it is over. */
  int index;

  private volatile @Nullable Runnable canceller;
  private volatile boolean cancelled;

  Attempt(Task<T> task, long startedAt, int index) {
    this.task = task;
    this.startedAt = startedAt;
    this.index = index;
    this.item = task.item;
    this.givenUp = task.givenUp;
  }

  public T item() {
    return item;
  }

  /** If not null, the item is to go to the dead letter handler with this failure. */
  public @Nullable Throwable givenUp() {
    return givenUp;
  }

  /** The time on the machine's clock. */
  public long startedAt() {
    return startedAt;
  }

  /** Says how to end the call early. Any thread may call this. */
  public void onCancel(Runnable action) {
    canceller = action;
    if (cancelled) {
      action.run();
    }
  }

  /** Ends the call early, after the member has stopped waiting for it. Any thread may call this. */
  public void cancel() {
    cancelled = true;
    Runnable action = canceller;
    if (action != null) {
      action.run();
    }
  }
}
