package dev.braid.delivery;

import dev.braid.core.BraidException;
import java.io.IOException;

/** An output that is open. */
public interface Sink extends AutoCloseable {
  /**
   * Delivers until the shift is over, or returns earlier if there is nothing more to deliver, ever.
   * It has a thread to itself, which is interrupted if a stop takes too long.
   *
   * @throws BraidException to halt the delivery until it is resumed
   * @throws Exception of any other class for an outage: it is called again after a backoff, with a
   *     new shift. Messages are shown to users, so they hold no secret and nothing of a row.
   */
  void deliver(Shift shift) throws Exception;

  /**
   * Takes a port, or whatever else another process may have for a while, unless it has it. It is
   * called when the sink is opened and before each try, and keeps it until it is closed.
   */
  default void occupy() throws Outage {}

  @Override
  default void close() throws IOException {}
}
