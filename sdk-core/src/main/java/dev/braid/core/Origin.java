package dev.braid.core;

/** Where an event came from. */
public enum Origin {
  /** A statement, or the expiry of a row. */
  WRITE,
  /** A row that existed when {@link Start#snapshot} began. */
  SNAPSHOT,
  /** The database filled a new column, or took such a value back. */
  BACKFILL
}
