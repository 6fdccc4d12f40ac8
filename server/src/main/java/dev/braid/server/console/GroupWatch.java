package dev.braid.server.console;

import com.google.common.collect.Comparators;
import dev.braid.core.group.GroupInfo;
import dev.braid.core.lineage.Partition;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Judges a group by its checkpoints over time. Only a worker knows why its handler does not finish,
 * but anyone can see a checkpoint that stands still while changes wait behind it.
 */
final class GroupWatch {
  /** This much lag is "behind", and this long with no progress is "stuck". */
  static final Duration TOLERANCE = Duration.ofSeconds(10);

  /** A checkpoint, and when it was first seen with changes waiting. */
  private record Halt(Instant at, long sequence, long since) {}

  private final LagHistory history = new LagHistory();
  private Map<String, Halt> halts = Map.of();

  GroupReport observe(GroupInfo group, long now) {
    Map<String, Halt> next = new HashMap<>();
    List<GroupReport.Front> fronts = new ArrayList<>();
    Health worst = Health.CURRENT;
    for (GroupInfo.Checkpoint checkpoint : group.partitions()) {
      long still = 0;
      // A snapshot's checkpoint keeps its time from the first row to the last.
      if (!checkpoint.lag().isZero() && !checkpoint.partition().equals(Partition.SNAPSHOT)) {
        Halt halt = halts.get(checkpoint.partition());
        if (halt == null
            || !halt.at.equals(checkpoint.at())
            || halt.sequence != checkpoint.sequence()) {
          halt = new Halt(checkpoint.at(), checkpoint.sequence(), now);
        }
        next.put(checkpoint.partition(), halt);
        still = now - halt.since;
      }
      Health health = judge(checkpoint, still, !group.members().isEmpty());
      worst = Comparators.max(worst, health);
      fronts.add(
          new GroupReport.Front(
              checkpoint.partition(),
              health,
              checkpoint.owner(),
              checkpoint.at().toEpochMilli(),
              checkpoint.lag().toMillis(),
              still,
              checkpoint.problem()));
    }
    halts = next;
    long lag = group.lag().toMillis();
    return new GroupReport(
        new GroupReport.Summary(
            group.name(), worst, group.members().size(), lag, history.add(now, lag)),
        fronts);
  }

  private static Health judge(GroupInfo.Checkpoint checkpoint, long still, boolean attended) {
    if (checkpoint.problem() != null) {
      return Health.LOST;
    } else if (still >= TOLERANCE.toMillis()) {
      return attended ? Health.STUCK : Health.IDLE;
    }
    return checkpoint.lag().compareTo(TOLERANCE) >= 0 ? Health.BEHIND : Health.CURRENT;
  }
}
