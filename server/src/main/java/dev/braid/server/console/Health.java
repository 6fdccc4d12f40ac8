package dev.braid.server.console;

/** How a group is doing, in a partition or as a whole, from best to worst. */
enum Health {
  CURRENT,
  BEHIND,
  /** It has changes to read, has not moved for a while, and no worker has joined it. */
  IDLE,
  /** It has changes to read, and has not moved for a while although it has workers. */
  STUCK,
  /** It cannot go on, because changes have expired or the stream was replaced. */
  LOST
}
