package dev.braid.engine.storage;

/** The store's key spaces. {@link Layout} says what each holds. */
public enum Family {
  META(0),
  ROWS(1),
  LOG(2),
  INDEX(3),
  EXPIRY(4),
  DERIVED(5);

  /** Its number in the journal, and its place among RocksDB's families. */
  final int code;

  Family(int code) {
    this.code = code;
  }
}
