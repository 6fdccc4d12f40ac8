package dev.braid.engine.remote;

/**
 * What a client asks of its session. A request holds the session's id, its own number, one of these
 * by name, and the arguments. A reply holds a flag, and then the result or the failure.
 */
enum SessionCall {
  PREPARE,
  PARAMETER_TYPES,
  COLUMNS,
  EXECUTE,
  BATCH,
  FETCH,
  DISCARD,
  AUTO_COMMIT,
  COMMIT,
  ROLLBACK,
  RELATIONS
}
