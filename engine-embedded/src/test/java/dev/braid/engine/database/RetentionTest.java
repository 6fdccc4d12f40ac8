package dev.braid.engine.database;

import static dev.braid.engine.Patience.await;
import static dev.braid.engine.database.Sandbox.T;
import static dev.braid.engine.database.Sandbox.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.braid.core.ChangesExpiredException;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.source.Feed;
import dev.braid.core.source.Read;
import dev.braid.core.time.Hlc;
import dev.braid.engine.capture.Eviction;
import dev.braid.engine.table.TableProperties;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RetentionTest extends InSandbox {
  private static final Cursor START = Cursor.after(Hlc.MIN);

  private void after(int days) {
    box.pass(Duration.ofDays(days));
    db.compact(T);
  }

  @Test
  void changesGoAfterSevenDaysUnaskedAndRowsStay() {
    box.create(T);
    box.put(1, "old");
    after(6);
    box.put(2, "new");
    assertThat(box.events(T)).hasSize(2);

    box.pass(Duration.ofDays(2));
    await().until(() -> box.changes().equals(List.of("- > 2 new null")));
    assertThat(box.rows(T)).hasSize(2);
  }

  @Test
  void aHoldKeepsWhatIsAfterItUntilItIsUnseenForThirtyDays() {
    box.create(T);
    box.put(1, "read");
    Hlc read = db.resolved();
    box.reader(T).hold("group", read);
    box.put(2, "unread");

    after(29);
    box.reader(T).hold("group", read);
    after(29);
    assertThat(box.changes()).containsExactly("- > 2 unread null");
    after(2);
    assertThat(box.events(T)).isEmpty();
    assertThat(box.reader(T).holds()).isEmpty();
  }

  @Test
  void aReleasedHoldKeepsNothing() {
    box.create(T);
    box.reader(T).hold("group", Hlc.MIN);
    box.put(1, "a");
    after(8);
    assertThat(box.events(T)).hasSize(1);

    box.reader(T).hold("group", null);
    after(0);
    assertThat(box.events(T)).isEmpty();
  }

  @Test
  void theLookbackIsHardWhoeverHolds() {
    box.create(T, Map.of(TableProperties.LOOKBACK, "60"));
    box.reader(T).hold("group", Hlc.MIN);
    box.put(1, "a");
    after(1);

    assertThat(box.events(T)).isEmpty();
  }

  @Test
  void aReaderIsToldExactlyWhenAnUnreadEventOfItsPartitionsIsGone() throws SQLException {
    box.create(T);
    db.split(T, List.of(10));
    String left = box.openPartitions().get(0).id();
    String right = box.openPartitions().get(1).id();
    box.commit(transaction -> List.of(1, 2).forEach(key -> box.upsert(transaction, T, key)));
    List<Cursor> gone =
        box.events(T).stream().map(event -> Cursor.at(event.timestamp(), event.lsn())).toList();
    after(8);
    box.put(3);
    box.put(13);
    Feed feed = box.feed(T);

    for (Read read :
        List.of(
            read(START, 1000, Partition.ALL),
            read(START, 1000, left, right),
            read(gone.get(0), 1000, left))) {
      assertThatThrownBy(() -> feed.read(read)).isInstanceOf(ChangesExpiredException.class);
    }
    assertThat(feed.read(read(START, 1000, right)).events()).hasSize(1);
    assertThat(feed.read(read(gone.get(1), 1000, left)).events()).hasSize(1);
    assertThat(feed.earliest()).isEqualTo(gone.get(1));
    assertThat(feed.read(read(feed.earliest(), 1000, Partition.ALL)).events()).hasSize(2);
  }

  @Test
  void evictionsAreCountedExactlyAcrossRestarts(@TempDir Path directory) {
    try (Sandbox disk = new Sandbox(directory)) {
      disk.create(T, Map.of("SALT_BUCKETS", "64"));
      List<PackedEvent> all = new ArrayList<>();
      for (int round = 0; round < 2; round++) {
        for (int commit = 0; commit < 60; commit++) {
          disk.commit(
              transaction ->
                  IntStream.range(0, 100).forEach(key -> disk.upsert(transaction, T, key)));
        }
        all.addAll(disk.events(T));
        disk.pass(Duration.ofDays(8));
        disk.db.compact(T);
        disk.restart();
      }

      Map<String, Eviction> expected = new HashMap<>();
      all.forEach(
          event ->
              expected.merge(
                  event.partitionId(),
                  new Eviction(event.timestamp(), event.lsn(), 1),
                  (old, last) -> new Eviction(last.timestamp(), last.lsn(), old.count() + 1)));
      assertThat(disk.reader(T).evictions()).isEqualTo(expected);
      assertThat(disk.reader(T).evicted())
          .isEqualTo(new Eviction(Iterables.getLast(all).timestamp(), 12_000, 12_000));
    }
  }

  @Test
  void aReaderThatRacesWithEvictionNeverSkipsInSilence() throws SQLException {
    box.create(T, Map.of(TableProperties.LOOKBACK, "1"));
    Feed feed = box.feed(T);
    int last = 1500;
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () -> {
              for (int key = 1; key <= last; key++) {
                box.put(key);
                box.pass(Duration.ofMillis(600));
                db.compact(T);
              }
            });

    while (!writer.isDone()) {
      Cursor from = feed.earliest();
      long next = from.sequence() == Cursor.COMPLETE ? 1 : from.sequence() + 1;
      try {
        List<PackedEvent> events = feed.read(read(from, 1 << 20, Partition.ALL)).events();
        assertThat(events.stream().map(PackedEvent::lsn).toList())
            .isEqualTo(LongStream.range(next, next + events.size()).boxed().toList());
      } catch (ChangesExpiredException e) {
        assertThat(box.reader(T).evicted().lsn()).isGreaterThanOrEqualTo(next);
      }
    }
    writer.join();
    assertThat(box.reader(T).evicted().count() + box.events(T).size()).isEqualTo(last);
  }
}
