package dev.braid.server.console;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A topology in the form that the page draws.
 *
 * @param version changes when anything else does
 */
record Lineage(String version, List<Lane> lanes) {
  /**
   * The keys of one table.
   *
   * @param table null until one of its events has been seen
   * @param key the names of the key's columns
   * @param bounds in key order, from the start of the table to its end
   * @param partitions parents first
   */
  record Lane(
      @Nullable String table, List<String> key, List<String> bounds, List<Band> partitions) {}

  /**
   * A partition. Times are in milliseconds.
   *
   * @param from its first key's place in the lane's bounds
   */
  record Band(String id, List<String> parents, long start, @Nullable Long end, int from, int to) {}
}
