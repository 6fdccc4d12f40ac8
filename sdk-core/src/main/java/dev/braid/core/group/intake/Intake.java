package dev.braid.core.group.intake;

import dev.braid.core.Position;
import dev.braid.core.group.GroupState;
import dev.braid.core.group.Unit;
import dev.braid.core.group.Use;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.machine.Outbox;
import dev.braid.core.reader.Reader;
import dev.braid.core.time.Hlc;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a member's leases are on, and how their work is read. */
public interface Intake<T> {
  /** Reading for one lease. */
  interface Supply {
    /** The point after all that has been put in the backlog. */
    Cursor cursor();

    boolean isCaughtUp();

    /** Stops putting work in the backlog. */
    void pause();

    /** Goes on from a point that this supply has passed. */
    void resume(Cursor after);
  }

  Use use();

  /** The units that have work to give at a position. */
  List<Unit> units(Position position);

  /**
   * Whether a unit is only watched for late events. That is next to no work, so it counts in no
   * share.
   */
  default boolean isLingering(Unit unit, Position position) {
    return false;
  }

  /** The position with these checkpoints in it, and with the units that they make ready. */
  Position advance(Position position, Map<Unit, Cursor> checkpoints);

  /** The note that goes with {@link #advance}'s position. */
  default byte[] note(Map<Unit, Cursor> checkpoints) {
    return GroupState.NO_NOTE;
  }

  /** Is told of each new state, before any of its leases is opened. */
  default void onLoaded(GroupState state) {}

  /** Rises with progress that no finished handler call stands for. */
  default long marks() {
    return 0;
  }

  /** What a handler is waiting on, if it needs its progress stored before it goes on. */
  default @Nullable CompletableFuture<Boolean> awaitedWrite() {
    return null;
  }

  /** Whether this member has read its share of a bounded reading to the end. */
  boolean hasReadAll();

  /** Whether nothing up to a timestamp is left after this position. */
  boolean hasReached(Position position, Hlc timestamp);

  /** Whether late events from before the last {@link #wake} may be unread or unfinished. */
  default boolean mayOweLateEvents() {
    return false;
  }

  Supply open(Unit unit, Position position, Consumer<Slice<T>> backlog);

  /** With {@code starved}, a handler could run but nothing that has been read is ready for it. */
  void poll(Outbox outbox, boolean starved);

  /** See {@link Reader#setIdleInterval}. */
  default void setIdleInterval(long nanos) {}

  void wake();
}
