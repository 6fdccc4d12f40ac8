package dev.braid.core.group;

import dev.braid.core.lineage.Partition;
import org.jspecify.annotations.Nullable;

/**
 * What a lease is on.
 *
 * @param stream its place among the position's parts
 */
public record Unit(int stream, String partition) {
  /** All of the streams, for a group that has one active member. */
  public static final Unit EVERYTHING = new Unit(0, Partition.ALL);

  // A record's own forms go through method handles, which cost an idle worker more to compile than
  // all its lookups take.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Unit that && stream == that.stream && partition.equals(that.partition);
  }

  @Override
  public int hashCode() {
    return 31 * stream + partition.hashCode();
  }
}
