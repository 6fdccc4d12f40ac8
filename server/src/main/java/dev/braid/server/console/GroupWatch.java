package dev.braid.server.console;

import com.google.common.collect.Comparators;
import dev.braid.core.group.GroupInfo;
import dev.braid.core.lineage.Partition;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Judges a group by its checkpoints over time. Only a worker knows why its handler does not finish,
 * but anyone can see a checkpoint that stands still while changes wait behind it.
 */
final class GroupWatch {
  /** In milliseconds: this much lag is "behind", and this long with no progress is "stuck". */
  private static final long TOLERANCE = 10_000;

  /** A checkpoint, and when it was first seen with changes waiting. */
  private record Halt(Instant at, long sequence, long since) {}

  private final LagHistory history = new LagHistory();
  private Map<String, Halt> halts = Map.of();

  GroupReport observe(GroupInfo group, long now) {
    halts = haltsOf(group, now);
    long backlog =
        group.partitions().stream()
            .filter(checkpoint -> still(checkpoint, now) < TOLERANCE)
            .mapToLong(checkpoint -> checkpoint.lag().toMillis())
            .filter(lag -> lag >= TOLERANCE)
            .max()
            .orElse(0);
    List<GroupReport.Front> fronts =
        group.partitions().stream()
            .map(
                checkpoint ->
                    new GroupReport.Front(
                        checkpoint.partition(),
                        judge(checkpoint, now, backlog, !group.members().isEmpty()),
                        checkpoint.owner(),
                        checkpoint.at().toEpochMilli(),
                        checkpoint.lag().toMillis(),
                        still(checkpoint, now),
                        checkpoint.problem()))
            .toList();
    Health worst =
        fronts.stream().map(GroupReport.Front::health).reduce(Health.CURRENT, Comparators::max);
    long lag = group.lag().toMillis();
    return new GroupReport(
        new GroupReport.Summary(
            group.name(), worst, group.members().size(), lag, history.add(now, lag)),
        fronts);
  }

  private Map<String, Halt> haltsOf(GroupInfo group, long now) {
    Map<String, Halt> next = new HashMap<>();
    for (GroupInfo.Checkpoint checkpoint : group.partitions()) {
      // A snapshot's checkpoint keeps its time from the first row to the last.
      if (!checkpoint.lag().isZero() && !checkpoint.partition().equals(Partition.SNAPSHOT)) {
        Halt known = halts.get(checkpoint.partition());
        next.put(
            checkpoint.partition(),
            known != null
                    && known.at.equals(checkpoint.at())
                    && known.sequence == checkpoint.sequence()
                ? known
                : new Halt(checkpoint.at(), checkpoint.sequence(), now));
      }
    }
    return next;
  }

  private long still(GroupInfo.Checkpoint checkpoint, long now) {
    Halt halt = halts.get(checkpoint.partition());
    return halt == null ? 0 : now - halt.since;
  }

  /**
   * While a group works through a backlog, its partitions stand still by turns. One of them is
   * stuck only when it is twice as far behind as those that move.
   */
  private Health judge(GroupInfo.Checkpoint checkpoint, long now, long backlog, boolean attended) {
    long lag = checkpoint.lag().toMillis();
    if (checkpoint.problem() != null) {
      return Health.LOST;
    } else if (still(checkpoint, now) >= TOLERANCE && lag >= 2 * backlog) {
      return attended ? Health.STUCK : Health.IDLE;
    }
    return lag >= TOLERANCE ? Health.BEHIND : Health.CURRENT;
  }
}
