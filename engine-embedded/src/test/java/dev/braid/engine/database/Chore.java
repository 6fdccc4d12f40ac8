package dev.braid.engine.database;

/** The kinds of work in which {@link RandomKillTest} kills the engine. */
enum Chore {
  COMMIT,
  SPLIT,
  MERGE,
  SWEEP,
  BACKFILL,
  COMPACTION,
  DROP,
  VIEW
}
