package dev.braid.core;

import dev.braid.core.schema.TableName;
import dev.braid.core.time.Hlc;
import java.time.Instant;

/** Retention removed changes that this reader had not read. */
public final class ChangesExpiredException extends BraidException {
  private static final long serialVersionUID = 1;

  private final Instant from;
  private final Instant to;

  /** Takes the point that the reader had reached and the one up to which changes are gone. */
  public ChangesExpiredException(TableName stream, Hlc reached, Hlc expiredUpTo) {
    super(
        "Changes of "
            + stream
            + " between "
            + reached.toInstant()
            + " and "
            + expiredUpTo.toInstant()
            + " expired before they were read. Rebuild with Start.snapshot(), or go on without them from"
            + " Start.earliest() or with skipExpired(); move a group with seek().");
    this.from = reached.toInstant();
    this.to = expiredUpTo.toInstant();
  }

  /** The missed changes were made at or after this instant. */
  public Instant from() {
    return from;
  }

  /** The missed changes were made at or before this instant. */
  public Instant to() {
    return to;
  }
}
