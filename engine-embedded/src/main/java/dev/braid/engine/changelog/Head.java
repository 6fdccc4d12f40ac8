package dev.braid.engine.changelog;

/** The newest event that a log has taken, and how many it has taken in all. */
public record Head(long timestamp, long lsn, long count) {
  static final Head NONE = new Head(0, 0, 0);
}
