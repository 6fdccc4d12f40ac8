package dev.braid.engine.changelog;

import dev.braid.core.lineage.Cursor;

/** The newest event that a log has taken. */
public record Head(long timestamp, long lsn) {
  static final Head NONE = new Head(0, 0);

  public boolean isAfter(Cursor cursor) {
    return lsn > 0 && !cursor.covers(timestamp, lsn);
  }
}
