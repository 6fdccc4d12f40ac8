package dev.braid.server.console;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A group as one survey found it.
 *
 * @param fronts the partitions that it is reading, or is ready to
 */
record GroupReport(Summary summary, List<Front> fronts) {
  /** What a list of groups shows. Lags are in milliseconds. */
  record Summary(
      String name, Health health, int workers, long lag, List<LagHistory.Sample> history) {}

  /**
   * The group's place in one partition.
   *
   * @param at everything before this millisecond is finished
   * @param still for how many milliseconds it has been seen not to move, with changes waiting
   */
  record Front(
      String partition,
      Health health,
      @Nullable String owner,
      long at,
      long lag,
      long still,
      @Nullable String problem) {}
}
