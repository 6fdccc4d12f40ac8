package dev.braid.engine.capture;

import dev.braid.core.lineage.Cursor;
import dev.braid.core.time.Hlc;

/** The newest event that retention has removed, and how many it has removed in all. */
public record Eviction(Hlc timestamp, long lsn, long count) {
  boolean isAfter(Cursor cursor) {
    return !cursor.covers(timestamp.value(), lsn);
  }

  /** This and another removal together. */
  Eviction and(Eviction other) {
    Eviction later = other.lsn > lsn ? other : this;
    return new Eviction(later.timestamp, later.lsn, count + other.count);
  }
}
