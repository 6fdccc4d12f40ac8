package dev.braid.core.group;

/** How a group is read. It is settled by the first reader, and open again after a move. */
public enum Use {
  UNSETTLED,
  EVENTS,
  TRANSACTIONS,
  /** Through a server, by clients that commit an lsn and hold no lease. */
  POLLS,
  /** By one worker at a time, which reads for itself. It stores a note beside its position. */
  TURNS
}
