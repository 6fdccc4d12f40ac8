package dev.braid.core;

import dev.braid.core.schema.TableName;
import java.time.Instant;

/**
 * The stream that was being read was dropped, and may have been created again; or its database was
 * restored from a backup.
 */
public final class StreamReplacedException extends BraidException {
  private static final long serialVersionUID = 1;

  /** Takes the stream's name and the identity that it had when it was read. */
  public StreamReplacedException(TableName stream, String identity) {
    super(
        "The stream "
            + stream
            + " that was being read is not in this database: it was dropped, or the database was restored from a backup. After a restore, start the reader again."
            + " After a drop, its unread changes are gone, and so are those made before a new one was created. Once it exists again, rebuild with Start.snapshot() or go on"
            + " without them from Start.earliest(); move a group there with seek(). Its identity was "
            + identity
            + ".");
  }

  /** Takes the stream's name, and the end of the backup that the reader is ahead of. */
  public StreamReplacedException(TableName stream, Instant backup) {
    super(
        "The database of "
            + stream
            + " was restored from a backup of "
            + backup
            + ", and this position is later, so its reader may have seen changes that are now lost. Rebuild with Start.snapshot(), or undo those changes and go on with Start.at() that instant; move a group there with seek().");
  }
}
