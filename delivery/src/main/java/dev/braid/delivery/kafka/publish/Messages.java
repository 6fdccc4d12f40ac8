package dev.braid.delivery.kafka.publish;

import dev.braid.core.BraidException;
import dev.braid.core.ChangeBatch;
import dev.braid.core.Position;
import dev.braid.core.event.PackedEvent;
import java.util.List;

/** Turns the changes of one shift into records, which it sends to an {@link Outlet}. */
public interface Messages {
  /**
   * Sends all of a change's records.
   *
   * @throws BraidException if it cannot be delivered, in which case none of them was sent
   */
  void write(PackedEvent event) throws InterruptedException;

  /** Is called when all of a batch's changes have been written. */
  default void after(ChangeBatch batch) throws InterruptedException {}

  /** Is called when the shift has had its last batch. */
  default void end() throws InterruptedException {}

  /** Whether nothing after a position is wanted. */
  default boolean endsAt(Position position) {
    return false;
  }

  /** Makes those of a shift. */
  interface Factory {
    /** Takes where the shift begins, and the topics that those before it have used. */
    Messages create(Outlet outlet, Position start, List<String> topics);
  }
}
