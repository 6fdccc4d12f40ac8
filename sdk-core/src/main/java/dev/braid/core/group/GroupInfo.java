package dev.braid.core.group;

import dev.braid.core.lineage.Partition;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A group as its store has it.
 *
 * @param members the workers that have joined and not left. One that died is listed until another
 *     takes over from it.
 * @param partitions those that are being read or are ready to be
 */
public record GroupInfo(String name, List<String> members, List<Checkpoint> partitions) {
  /**
   * A group's progress in a partition, or in {@link Partition#ALL} or {@link Partition#SNAPSHOT}.
   *
   * @param at everything before this is finished
   * @param sequence tells checkpoints of one instant apart, so that progress through a large commit
   *     shows
   * @param lag the age of the oldest change after the checkpoint; zero if there is none
   * @param problem why the group cannot go on from here, if changes have expired or the stream was
   *     replaced
   */
  public record Checkpoint(
      String stream,
      String partition,
      @Nullable String owner,
      Instant at,
      long sequence,
      Duration lag,
      @Nullable String problem) {}

  /** The greatest lag of its partitions. */
  public Duration lag() {
    return partitions.stream()
        .map(Checkpoint::lag)
        .max(Comparator.naturalOrder())
        .orElse(Duration.ZERO);
  }
}
