package dev.braid.engine.storage;

/** The store's key spaces. {@link Layout} says what each holds. */
public enum Family {
  META,
  ROWS,
  LOG,
  INDEX,
  EXPIRY,
  DERIVED
}
