package dev.braid.engine.database;

import static dev.braid.engine.Patience.await;
import static dev.braid.engine.database.Sandbox.T;
import static dev.braid.engine.database.Sandbox.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Partition;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartitionTest extends InSandbox {
  @Test
  void eventsLieInsideTheLifeOfTheirPartitionEvenIfTheClockStandsStill() {
    box.create(T);
    box.put(9, "root");
    db.split(T, List.of(5));
    box.put(4, "left");
    box.put(5, "right");
    db.merge(T, List.of(5), List.of(4));
    box.put(9, "merged");

    List<Partition> partitions = box.partitions(T);
    List<String> ids = partitions.stream().map(Partition::id).toList();
    assertThat(ids).doesNotHaveDuplicates().allMatch(id -> id.matches("[0-9a-f]{32}"));
    assertThat(partitions)
        .extracting(Partition::parents)
        .containsExactly(List.of(), ids.subList(0, 1), ids.subList(0, 1), ids.subList(1, 3));
    List<PackedEvent> events = box.events(T);
    assertThat(events).extracting(PackedEvent::partitionId).isEqualTo(ids);
    for (int i = 0; i < 4; i++) {
      Partition partition = partitions.get(i);
      assertThat(events.get(i).timestamp().toInstant())
          .isAfterOrEqualTo(partition.start())
          .isBefore(i == 3 ? Instant.MAX : partition.end());
    }
  }

  @Test
  void aRepeatedSplitDoesNothingAndOnlyNeighboursMerge() {
    box.create(T);
    db.split(T, List.of(10));
    db.split(T, List.of(20));
    db.split(T, List.of(20));

    assertFails("22023", "not neighbours", () -> db.merge(T, List.of(0), List.of(20)));
    assertFails("22023", "one partition", () -> db.merge(T, List.of(0), List.of(1)));
    assertFails("22023", "leading columns", () -> db.split(T, List.of(1, 2)));
    assertThat(box.partitions(T)).hasSize(5);
  }

  @Test
  void aSaltedTableHasARootForEachBucketAndSplitsInAll() {
    box.create(T, Map.of("SALT_BUCKETS", "3"));
    IntStream.range(0, 30).forEach(box::put);

    assertThat(box.openPartitions())
        .extracting(Partition::startKey)
        .containsExactly("", "01", "02");
    assertThat(box.events(T).stream().map(PackedEvent::partitionId).distinct()).hasSize(3);
    db.split(T, List.of(15));
    assertThat(box.openPartitions()).hasSize(6);
    db.merge(T, List.of(14), List.of(15));
    assertThat(box.openPartitions())
        .extracting(Partition::startKey)
        .containsExactly("", "01", "02");
  }

  @Test
  void partitionsSplitAndMergeBySizeButKeepTheUsersBoundaries(@TempDir Path directory) {
    try (Sandbox disk = new Sandbox(directory)) {
      disk.create(T);
      disk.db.split(T, List.of(100));
      List<String> mine = disk.openPartitions().stream().map(Partition::startKey).toList();
      disk.commit(
          transaction ->
              IntStream.range(0, 200)
                  .forEach(key -> disk.upsert(transaction, T, key, "x".repeat(1000))));
      disk.restart();

      disk.db.definitions().setProperties(T, Map.of("MAX_FILESIZE", "16000"));
      await()
          .until(
              () ->
                  disk.table(T).regions().open().stream()
                      .allMatch(region -> region.bytes() <= 16000));
      assertThat(disk.openPartitions()).hasSizeBetween(13, 30);

      disk.commit(
          transaction ->
              IntStream.range(0, 200)
                  .forEach(key -> transaction.delete(disk.table(T), disk.keyOf(T, key))));
      await().until(() -> disk.openPartitions().size() <= 2);
      disk.db.compact(T);
      assertThat(disk.openPartitions()).extracting(Partition::startKey).isEqualTo(mine);
    }
  }
}
