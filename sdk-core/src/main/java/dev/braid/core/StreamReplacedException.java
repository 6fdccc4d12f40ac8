package dev.braid.core;

import dev.braid.core.schema.TableName;

/** The stream that was being read was dropped, and may have been created again. */
public final class StreamReplacedException extends BraidException {
  private static final long serialVersionUID = 1;

  /** Takes the stream's name and the identity that it had when it was read. */
  public StreamReplacedException(TableName stream, String identity) {
    super(
        "The stream "
            + stream
            + " that was being read ("
            + identity
            + ") is not in this database. If it was dropped, its unread changes are gone, and"
            + " so are those made before a new one was created. Once it exists again, rebuild with Start.snapshot() or go on"
            + " without them from Start.earliest(); move a group there with seek().");
  }
}
