package dev.braid.core.group;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one worker is doing.
 *
 * @param id the name under which it owns partitions
 * @param events how many it has finished, dead letters included
 * @param failures how often a handler has failed or timed out
 * @param checkpointAge the time since it last stored its checkpoints
 * @param problem what ended it, or else the failure of a source or store that it is still retrying
 */
public record WorkerStatus(
    String id,
    State state,
    List<Lease> leases,
    long events,
    long failures,
    long deadLetters,
    Duration checkpointAge,
    @Nullable Throwable problem) {
  /** Where a worker is in its life. */
  public enum State {
    STARTING,
    RUNNING,
    PAUSED,
    STOPPING,
    STOPPED,
    FAILED
  }

  /**
   * A partition that the worker owns.
   *
   * @param checkpoint everything before this is finished
   * @param lag the age of its oldest unfinished change; zero if there is none
   */
  public record Lease(
      String stream, String partition, Instant checkpoint, Duration lag, @Nullable Stuck stuck) {}

  /**
   * What holds a partition.
   *
   * @param change names the change, with none of its values
   * @param cause the last failure; null if the handler is only slow
   */
  public record Stuck(String change, int failures, Duration duration, @Nullable Throwable cause) {}

  /** The partitions that a failing or very slow handler holds. */
  public List<Lease> stuck() {
    return leases.stream().filter(lease -> lease.stuck != null).toList();
  }

  /** The greatest lag of its partitions. */
  public Duration lag() {
    return leases.stream().map(Lease::lag).max(Comparator.naturalOrder()).orElse(Duration.ZERO);
  }
}
