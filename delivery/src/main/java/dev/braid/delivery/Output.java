package dev.braid.delivery;

import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.time.Hlc;
import dev.braid.reactor.ChangeStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Where changes are delivered, and how. It is immutable, and {@link Delivery} runs it. */
public interface Output {
  int DEFAULT_RETRIES = 5;

  /** Says where, for status and logs. It holds no secret. */
  String target();

  /**
   * If so, Phoenix and filtered streams are refused, and it reads {@link
   * ChangeStream#commitBatches}.
   */
  default boolean needsTransactions() {
    return false;
  }

  /**
   * If it starts from the changes after a timestamp, a stream that is made for it reaches back so
   * far.
   */
  default @Nullable Hlc since() {
    return null;
  }

  /** False if it goes on from what it has written, wherever its group is moved. */
  default boolean isMovable() {
    return true;
  }

  /** How often in a row a failure is retried before the circuit opens. */
  default int retries() {
    return DEFAULT_RETRIES;
  }

  /** Gives the stream the start or the scopes that this output needs. It may block. */
  default ChangeStream prepare(ChangeStream stream) {
    return stream;
  }

  /**
   * Takes what it keeps until the delivery stops, also while that is paused, halted or standing by,
   * such as a directory. It does not wait for a target that may be down.
   *
   * @throws BraidException if it cannot run here
   */
  Sink open(Site site) throws IOException;

  /**
   * Removes what it keeps for a dropped stream, which a position in it identifies. Its sink is
   * closed.
   */
  default void discard(Site site, Position start) throws IOException {}
}
