package dev.braid.core.group;

import dev.braid.core.lineage.Partition;

/**
 * What a lease is on.
 *
 * @param stream its place among the position's parts
 */
record Unit(int stream, String partition) {
  /** All of the streams, for a group that has one active member. */
  static final Unit EVERYTHING = new Unit(0, Partition.ALL);
}
