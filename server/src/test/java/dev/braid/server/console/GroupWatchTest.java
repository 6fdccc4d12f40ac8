package dev.braid.server.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.braid.core.group.GroupInfo;
import dev.braid.core.lineage.Partition;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class GroupWatchTest {
  private final GroupWatch watch = new GroupWatch();

  @Test
  void aCheckpointThatStandsStillWithChangesWaitingIsStuckUntilItMoves() {
    assertThat(observe(0, at("a", 1, 1), at("b", 1, 0)))
        .containsExactly(Health.CURRENT, Health.CURRENT);
    assertThat(observe(10, at("a", 1, 11), at("b", 1, 0)))
        .containsExactly(Health.STUCK, Health.CURRENT);
    assertThat(observe(11, at("a", 2, 12), at("b", 1, 0)))
        .containsExactly(Health.BEHIND, Health.CURRENT);
  }

  @Test
  void lagAloneIsNeverStuck() {
    assertThat(observe(0, at("a", 1, 3600))).containsExactly(Health.BEHIND);
    assertThat(observe(60, at("a", 2, 3660))).containsExactly(Health.BEHIND);
  }

  @Test
  void aPartitionThatWaitsItsTurnInABacklogIsStuckOnlyOnceItIsLeftFarBehind() {
    observe(0, at("a", 1, 100), at("b", 1, 100));
    assertThat(observe(20, at("a", 1, 120), at("b", 2, 90)))
        .containsExactly(Health.BEHIND, Health.BEHIND);
    assertThat(observe(40, at("a", 1, 140), at("b", 3, 30)))
        .containsExactly(Health.STUCK, Health.BEHIND);
  }

  @Test
  void aLongSnapshotIsNotStuck() {
    observe(0, at(Partition.SNAPSHOT, 1, 1));
    assertThat(observe(60, at(Partition.SNAPSHOT, 1, 61))).containsExactly(Health.BEHIND);
  }

  @Test
  void aGroupWithNoWorkersIsIdleAndItsHistoryIsBounded() {
    GroupInfo group = new GroupInfo("g", List.of(), List.of(at("a", 1, 30)));
    GroupReport.Summary last =
        LongStream.range(0, 500)
            .mapToObj(second -> watch.observe(group, second * 1000))
            .toList()
            .get(499)
            .summary();
    assertThat(last.health()).isEqualTo(Health.IDLE);
    assertThat(last.history()).hasSize(120).endsWith(new LagHistory.Sample(499_000, 30_000));
  }

  /** All checkpoints have one instant, as they have inside a large commit. */
  private static GroupInfo.Checkpoint at(String partition, long sequence, long lagSeconds) {
    return new GroupInfo.Checkpoint(
        "S", partition, "w", Instant.EPOCH, sequence, Duration.ofSeconds(lagSeconds), null);
  }

  private List<Health> observe(long second, GroupInfo.Checkpoint... checkpoints) {
    GroupReport report =
        watch.observe(new GroupInfo("g", List.of("w"), List.of(checkpoints)), second * 1000);
    return Lists.transform(report.fronts(), GroupReport.Front::health);
  }
}
