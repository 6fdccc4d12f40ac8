package dev.braid.core;

/** What happened to a row. */
public enum Operation {
  INSERT,
  UPDATE,
  DELETE,
  /** The database removed the row because it expired. */
  TTL_DELETE
}
