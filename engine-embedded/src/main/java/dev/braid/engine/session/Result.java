package dev.braid.engine.session;

/** What a statement gives. */
public sealed interface Result permits Result.Count, Rows {
  /** The number of rows written, which is 0 for DDL. */
  record Count(long rows) implements Result {}
}
