package dev.braid.test;

import static dev.braid.reactor.TestDatabase.PATIENCE;
import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.Start;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.source.Feed;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

class LineageTest extends PhoenixFixture {
  @Test
  void eventsPastAPartitionsEndTimeArrive() throws SQLException {
    create();
    phoenix.execute(put(1, 1), split(5), put(1, 2), merge(1, 9), put(1, 3));
    int byTheDocumentedRecipe = 0;
    for (Object[] bounds :
        query(
            "SELECT PARTITION_ID, PARTITION_START_TIME, PARTITION_END_TIME FROM SYSTEM.CDC_STREAM WHERE PARTITION_END_TIME IS NOT NULL",
            row ->
                new Object[] {
                  row.getString(1),
                  Instant.ofEpochMilli(row.getLong(2)),
                  Instant.ofEpochMilli(row.getLong(3))
                })) {
      byTheDocumentedRecipe +=
          query(
                  "SELECT k FROM c WHERE PARTITION_ID() = ? AND PHOENIX_ROW_TIMESTAMP() >= ? AND PHOENIX_ROW_TIMESTAMP() < ?",
                  row -> 1,
                  bounds)
              .size();
    }

    assertThat(byTheDocumentedRecipe).as("the closed partitions' two events").isLessThan(2);
    assertThat(history(stream)).containsExactly("1=1", "1=2", "1=3");
  }

  @Test
  void aPartitionWithChildrenIsClosingThoughItHasNoEndTime() {
    create();
    phoenix.execute(put(1, 1));
    phoenix.delayEndTimes(split(5));
    phoenix.execute(put(1, 2));

    assertThat(history(stream)).containsExactly("1=1", "1=2");
  }

  @Test
  void nothingIsResolvedPastAPartitionThatIsNotListedYet() throws SQLException {
    create();
    phoenix.execute(put(1, 1));
    Withheld lineage = phoenix.delayLineage(split(5));
    phoenix.execute(put(1, 2));
    Instant written = phoenix.now();
    phoenix.moveClock(Duration.ofSeconds(10));
    Walk root = new Walk(feed(SETTINGS));

    assertThat(root.until(seen -> true)).containsExactly("1=1");
    assertThat(root.cursor.resolved().toInstant()).isBefore(written);
    CompletableFuture<List<String>> all =
        stream.untilNow().events().map(PhoenixFixture::text).collectList().toFuture();
    lineage.reveal();
    assertThat(all).succeedsWithin(PATIENCE).isEqualTo(List.of("1=1", "1=2"));
  }

  @Test
  void aMissingObserverIsNamed() {
    create();
    phoenix.delayLineage(split(5));
    phoenix.execute(put(1, 1));
    phoenix.moveClock(Duration.ofMinutes(1));

    assertThatThrownBy(() -> history(stream))
        .isInstanceOf(BraidException.class)
        .hasMessageContainingAll("PhoenixMasterObserver", "hbase.coprocessor.master.classes");
  }

  @Test
  void anEnablingStreamIsWaitedForAndItsUnlistedPartitionsKeepRowOrder() throws SQLException {
    phoenix.execute("CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER)");
    Withheld enabling = phoenix.delayEnabling("CREATE CDC c ON t");
    for (String statement :
        List.of(
            put(1, 1), put(9, 1), split(5), put(9, 2), put(1, 2), put(9, 3), split(3), put(1, 3),
            split(7), put(9, 4))) {
      phoenix.execute(statement);
      phoenix.moveClock(Duration.ofMillis(5));
    }
    assertThatThrownBy(feed(SETTINGS)::topology)
        .isInstanceOf(SQLTransientException.class)
        .hasMessageContaining("ENABLING");
    Tail tail = tail(stream);
    enabling.reveal();

    assertThat(query("SELECT PARTITION_ID FROM SYSTEM.CDC_STREAM", row -> 1)).hasSize(4);
    tail.await("9=4");
    assertThat(tail.await("1=3"))
        .hasSize(7)
        .containsSubsequence("1=1", "1=2", "1=3")
        .containsSubsequence("9=1", "9=2", "9=3", "9=4");
    assertThat(stream.untilNow().ordered().map(PhoenixFixture::text).collectList().block(PATIENCE))
        .containsExactly("1=1", "9=1", "9=2", "1=2", "9=3", "1=3", "9=4");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theWaitForAnEnablingStreamIsLoggedAndSoIsItsEnd(boolean inGroup) {
    phoenix.execute("CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER)");
    Withheld enabling = phoenix.delayEnabling("CREATE CDC c ON t");
    List<String> said = new CopyOnWriteArrayList<>();
    Logger log = Logger.getLogger("dev.braid.reactor.Calls");
    log.setFilter(record -> said.add(record.getMessage()));
    try {
      if (inGroup) {
        stream.group("g").process(event -> Mono.empty()).start();
      } else {
        tail(stream);
      }
      waitUntil(() -> said.stream().anyMatch(line -> line.contains("C is still ENABLING")));

      enabling.reveal();
      waitUntil(() -> said.stream().anyMatch(line -> line.contains("succeed again")));
    } finally {
      log.setFilter(null);
    }
  }

  @Test
  void partitionsWhoseRowsHaveExpiredAreReadInOrder() throws SQLException {
    create();
    phoenix.execute(put(1, 1), split(5), put(1, 2), split(3), put(1, 3), merge(1, 4), put(1, 4));
    phoenix.moveClock(Duration.ofHours(31));

    assertThat(query("SELECT DISTINCT PARTITION_ID FROM SYSTEM.CDC_STREAM", row -> 1)).hasSize(2);
    assertThat(history(stream)).containsExactly("1=1", "1=2", "1=3", "1=4");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aReaderThatWasAwayWhileRowsExpiredMissesNoPartition(boolean itsOwnHasEvents) {
    phoenix.execute(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER) SPLIT ON (100)",
        "CREATE CDC c ON t",
        put(itsOwnHasEvents ? 1 : 101, 1));
    Position position = catchUp(stream);
    phoenix.execute(split(50), put(1, 2), split(20), put(1, 3), split(10), put(1, 4), put(101, 2));
    phoenix.moveClock(Duration.ofHours(31));

    assertThat(history(stream.from(Start.after(position))))
        .hasSize(4)
        .contains("101=2")
        .containsSubsequence("1=2", "1=3", "1=4");
  }

  @Test
  void aMergeOfOldRegionsWhoseRowsVanishAtOnceRepeatsNothing() {
    create();
    phoenix.execute(put(1, 1), split(5), put(1, 2), put(9, 1), split(7), put(9, 2));
    phoenix.moveClock(Duration.ofHours(31));
    Tail tail = tail(stream);
    tail.await("9=2");
    tail.await("1=2");
    phoenix.execute(put(9, 3), split(8), put(9, 4));
    tail.await("9=4");
    // Past the horizon, the partition that split is finished and forgotten.
    for (int value = 3; value <= 5; value++) {
      phoenix.moveClock(Duration.ofHours(1));
      phoenix.execute(put(1, value));
      tail.await("1=" + value);
    }
    phoenix.execute(put(1, 6), merge(1, 6), put(1, 7));
    tail.await("1=7");
    phoenix.execute(put(9, 5));

    assertThat(tail.await("9=5"))
        .hasSize(12)
        .doesNotHaveDuplicates()
        .containsSubsequence("1=5", "1=6", "1=7");
  }

  @Test
  void aThousandIdlePartitionsShareOneProbe() throws SQLException {
    String bounds =
        IntStream.range(1, 1_000).mapToObj(Integer::toString).collect(Collectors.joining(", "));
    phoenix.execute(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER) SPLIT ON (" + bounds + ")",
        "CREATE CDC c ON t",
        putAll(0, 1_000, 1));
    phoenix.moveClock(Duration.ofSeconds(1));
    phoenix.moveClock(Duration.ofMinutes(1));
    Cursor start = Cursor.after(feed(SETTINGS).now());
    phoenix.moveClock(Duration.ofSeconds(1));
    Feed feed = feed(SETTINGS);
    List<Walk> walks =
        feed.topology().open().stream().map(partition -> new Walk(feed, partition, start)).toList();
    assertThat(feed.pollInterval(walks.size())).isEqualTo(Duration.ofSeconds(5));

    long before = phoenix.queries();
    for (Walk walk : walks) {
      assertThat(walk.step().next().timestamp()).isGreaterThan(start.timestamp());
    }
    assertThat(phoenix.queries() - before).isLessThan(100);
  }

  @Test
  void aPartitionThatIsReadOnlyOnceInManySurveysIsStillKnownToBeIdle() throws SQLException {
    phoenix.execute(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER) SPLIT ON ("
            + IntStream.range(1, 200).mapToObj(Integer::toString).collect(Collectors.joining(", "))
            + ")",
        "CREATE CDC c ON t",
        putAll(0, 200, 1));
    phoenix.moveClock(Duration.ofMinutes(1));
    Feed feed = feed(SETTINGS);
    Cursor start = Cursor.after(feed.now());
    List<Walk> walks =
        feed.topology().open().stream().map(partition -> new Walk(feed, partition, start)).toList();
    phoenix.execute(put(150, 2));

    long before = phoenix.queries();
    List<Integer> keys = new ArrayList<>();
    for (List<Walk> some : Lists.partition(walks, 50)) {
      phoenix.moveClock(Duration.ofSeconds(30));
      feed.lookForLate(); // So that each fifty meet another survey.
      for (Walk walk : some) {
        walk.step().events().forEach(event -> keys.add(event.key().getInt("k")));
      }
    }
    assertThat(keys).containsExactly(150);
    assertThat(phoenix.queries() - before).isLessThan(60);
  }
}
