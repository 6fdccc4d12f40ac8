package dev.braid.engine.database;

import static dev.braid.engine.database.Sandbox.IMAGES;
import static dev.braid.engine.database.Sandbox.T;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.braid.core.ChangesExpiredException;
import dev.braid.core.SourceSettings;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.lineage.Progress;
import dev.braid.core.lineage.Topology;
import dev.braid.core.schema.TableName;
import dev.braid.core.source.ChangeSource;
import dev.braid.core.source.Feed;
import dev.braid.core.source.Page;
import dev.braid.core.sql.SqlSource;
import dev.braid.engine.catalog.StreamOptions;
import dev.braid.engine.jdbc.BraidDataSource;
import dev.braid.engine.table.TableProperties;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Closed partitions are forgotten, and no reader can tell but by a gap that it has anyway. */
class PruningTest {
  private static final Map<String, String> MINUTE = Map.of(TableProperties.LOOKBACK, "60");

  private static void splitAndMerge(Sandbox box) {
    box.db.split(T, List.of(5L));
    box.db.merge(T, List.of(4L), List.of(5L));
  }

  private static int closed(Sandbox box) {
    return box.table(T).regions().closed().size();
  }

  @Test
  void theLineageIsAsLongAsRetentionAndItsLossesStayCounted(@TempDir Path directory) {
    try (Sandbox box = new Sandbox(directory)) {
      box.create(T, MINUTE);
      Set<String> ids = new HashSet<>();
      for (long round = 1; round <= 10; round++) {
        splitAndMerge(box);
        box.put(round);
        assertThat(ids.add(box.openPartitions().get(0).id())).isTrue();
        box.pass(Duration.ofSeconds(61));
        box.db.compact(T);
        if (round % 4 == 0) {
          box.restart();
        }
        assertThat(box.partitions(T))
            .singleElement()
            .satisfies(only -> assertThat(only.parents()).isEmpty());
        assertThat(box.reader(T).evictions()).hasSize(1);
        assertThat(box.reader(T).evicted().count()).isEqualTo(round);
      }
    }
  }

  @Test
  void aPartitionStaysWhileACaptureHasLostNothingAfterIt() {
    try (Sandbox box = new Sandbox()) {
      box.create(T, MINUTE);
      TableName deletes = TableName.parse("deletes");
      box.db
          .streams()
          .create(
              deletes, List.of(box.table(T)), StreamOptions.of(Map.of("INCLUDE", "DELETE")), false);
      splitAndMerge(box);
      box.put(1L);
      box.pass(Duration.ofDays(8));
      box.db.compact(T);
      assertThat(closed(box)).isEqualTo(3);

      box.db.streams().drop(deletes, false);
      box.db.compact(T);
      assertThat(closed(box)).isZero();
    }
  }

  /**
   * A worker's topology may still list it, and then no other read would tell of the loss in time.
   */
  @Test
  void aReadOfAForgottenPartitionHasTheGapOfItsDescendantsAlsoThroughSql() throws SQLException {
    try (Sandbox box = new Sandbox();
        ChangeSource sql = SqlSource.of(new BraidDataSource(box.url), SourceSettings.defaults())) {
      box.create(T, MINUTE);
      String root = box.openPartitions().get(0).id();
      Cursor start = box.feed(T).earliest();
      splitAndMerge(box);
      box.put(1L);
      box.pass(Duration.ofSeconds(61));
      box.db.compact(T);

      for (Feed feed : List.of(box.feed(T), sql.open(TableName.parse("t_cdc"), IMAGES))) {
        assertThat(feed.topology().find(root)).isNull();
        assertThatThrownBy(() -> feed.read(Sandbox.read(start, 1, root)))
            .isInstanceOf(ChangesExpiredException.class);
        assertThat(feed.read(Sandbox.read(feed.earliest(), 1, root)).events()).isEmpty();
      }
    }
  }

  @Test
  void aDroppedCdcObjectListsItsPartitionsForAWeek() {
    try (Sandbox box = new Sandbox()) {
      box.create(T);
      splitAndMerge(box);
      box.db.definitions().dropCdc("T_CDC", T, false);
      box.db.compact(T);
      assertThat(closed(box)).isEqualTo(3);

      box.pass(Duration.ofDays(8));
      box.db.compact(T);
      assertThat(closed(box)).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"T_CDC", "EVERYTHING"})
  void aReaderGetsEveryEventInOrderOrElseAGapThatIsReal(String name) throws SQLException {
    int forgotten = 0;
    for (int seed = 0; seed < 6; seed++) {
      try (Sandbox box = new Sandbox()) {
        History history = new History(box, TableName.parse(name), seed);
        for (int step = 0; step < 300; step++) {
          history.step();
        }
        history.drain();
        forgotten += history.forgottenReads;
      }
    }
    assertThat(forgotten).as("reads of partitions that were forgotten").isPositive();
  }

  /** Random writes, splits, merges and expiry, among readers that each go at their own pace. */
  private static final class History {
    private final Sandbox box;
    private final TableName stream;
    private final int seed;
    private final Random random;
    private final List<PackedEvent> written = new ArrayList<>();
    private final List<Follower> followers = new ArrayList<>();
    private final TreeSet<Long> boundaries = new TreeSet<>();
    int forgottenReads;

    History(Sandbox box, TableName stream, int seed) {
      this.box = box;
      this.stream = stream;
      this.seed = seed;
      random = new Random(seed);
      box.db
          .streams()
          .create(
              TableName.parse("everything"),
              null,
              StreamOptions.of(Map.of("RETENTION", "60")),
              false);
      box.create(T, MINUTE);
    }

    void step() throws SQLException {
      long key = random.nextInt(1, 8);
      switch (random.nextInt(10)) {
        case 0, 1 -> {
          box.put(key);
          written.add(Iterables.getLast(box.events(T)));
        }
        case 2, 3 -> {
          if (boundaries.add(key)) {
            box.db.split(T, List.of(key));
          } else {
            boundaries.remove(key);
            box.db.merge(T, List.of(key - 1), List.of(key));
          }
        }
        case 4 -> {
          box.pass(Duration.ofSeconds(random.nextInt(50)));
          box.db.compact(T);
        }
        case 5 ->
            followers.add(
                new Follower(
                    Cursor.before(box.db.clock().instant().plusSeconds(random.nextInt(-200, 50)))));
        default -> {
          if (!followers.isEmpty()) {
            followers.get(random.nextInt(followers.size())).follow(random.nextInt(12));
          }
        }
      }
    }

    void drain() throws SQLException {
      for (Follower follower : List.copyOf(followers)) {
        follower.follow(Integer.MAX_VALUE);
        assertThat(!followers.contains(follower) || follower.unread.get().findAny().isEmpty())
            .as("seed %d", seed)
            .isTrue();
      }
    }

    /** Its feed lasts, so its topology can be older than a pruning, as a worker's can. */
    private final class Follower {
      private final Feed feed;
      private final Set<Long> seen = new HashSet<>();
      private final Supplier<Stream<PackedEvent>> unread;
      private Progress progress;

      Follower(Cursor start) throws SQLException {
        feed = box.source().open(stream, IMAGES);
        progress = Progress.from(start);
        unread =
            () ->
                written.stream()
                    .filter(
                        event ->
                            !start.covers(event.version(), event.lsn())
                                && !seen.contains(event.lsn()));
      }

      void follow(int reads) throws SQLException {
        Set<String> caughtUp = new HashSet<>();
        try {
          for (int left = reads; left > 0; left--) {
            Topology topology = feed.topology();
            progress = progress.advance(topology, true);
            List<String> ready =
                List.copyOf(
                    Sets.difference(
                        Maps.filterValues(progress.cursors(), cursor -> !cursor.isDrained())
                            .keySet(),
                        caughtUp));
            if (ready.isEmpty()) {
              return;
            }
            String id = ready.get(random.nextInt(ready.size()));
            if (read(id, topology.find(id))) {
              caughtUp.add(id);
            }
          }
        } catch (ChangesExpiredException gap) {
          Cursor earliest = feed.earliest();
          assertThat(unread.get())
              .as("seed %d", seed)
              .anyMatch(event -> earliest.covers(event.version(), event.lsn()));
          followers.remove(this);
        }
      }

      private boolean read(String id, Partition partition) throws SQLException {
        forgottenReads += partition == null ? 1 : 0;
        Page page = feed.read(Sandbox.read(progress.cursors().get(id), 1, id));
        for (PackedEvent event : page.events()) {
          assertThat(
                  unread
                      .get()
                      .filter(other -> other.key().equals(event.key()))
                      .map(PackedEvent::lsn)
                      .findFirst())
              .as("seed %d", seed)
              .contains(event.lsn());
          seen.add(event.lsn());
        }
        boolean over = partition == null || partition.isOverBy(page.next());
        progress = progress.with(Map.of(id, over ? page.next().ended() : page.next()));
        return page.caughtUp();
      }
    }
  }
}
