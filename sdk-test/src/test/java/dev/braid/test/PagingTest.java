package dev.braid.test;

import static dev.braid.reactor.TestDatabase.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.braid.core.BraidException;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Start;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.source.Page;
import dev.braid.reactor.Braid;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

class PagingTest extends PhoenixFixture {
  @Test
  void aShortPageOverKeyOnlyUpsertsIsNotTheEnd() throws SQLException {
    create();
    phoenix.execute(
        IntStream.range(0, 300)
            .mapToObj(key -> "(" + key + ")")
            .collect(Collectors.joining(", ", "UPSERT INTO t (k) VALUES ", "")),
        put(1_000, 1));

    assertThat(query("SELECT k FROM c LIMIT 300", row -> 1)).isEmpty();
    assertThatThrownBy(() -> query("SELECT k FROM c LIMIT 2 OFFSET 1", row -> 1))
        .isInstanceOf(SQLException.class);
    assertThat(history(stream)).containsExactly("1000=1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a, k", "a DESC, k", "a, k DESC", "a DESC, k DESC"})
  void pagesResumeInsideAMillisecondWhateverTheKey(String key) throws SQLException {
    phoenix.rowsPerTimestamp(Integer.MAX_VALUE);
    phoenix.execute(
        "CREATE TABLE t (a VARCHAR NOT NULL, k INTEGER NOT NULL, v INTEGER CONSTRAINT pk PRIMARY KEY ("
            + key
            + "))",
        "CREATE CDC c ON t",
        IntStream.range(0, 1_500)
            .mapToObj(k -> "('" + k % 12 + "', " + k + ", 1)")
            .collect(Collectors.joining(", ", "UPSERT INTO t VALUES ", "")));
    Walk walk = new Walk(feed(SETTINGS));
    walk.maxBytes = 7_000;

    assertThat(walk.toNow())
        .hasSize(1_500)
        .doesNotHaveDuplicates()
        .noneMatch(event -> event.endsWith("*"));
    Walk snapshot =
        new Walk(walk.feed, Partition.unbounded(Partition.SNAPSHOT), Cursor.after(walk.feed.now()));
    snapshot.maxBytes = 30_000;
    assertThat(snapshot.until(seen -> snapshot.cursor.isDrained()))
        .hasSize(1_500)
        .doesNotHaveDuplicates();
  }

  @Test
  void aHundredThousandEventsOfOneMillisecondArriveOnce() {
    phoenix.rowsPerTimestamp(Integer.MAX_VALUE);
    create();
    phoenix.execute(putAll(0, 100_000, 1));

    List<ChangeEvent> events = events(stream);
    assertThat(events.stream().map(ChangeEvent::timestamp).distinct()).hasSize(1);
    assertThat(events.stream().mapToInt(event -> event.key().getInt("K")).toArray())
        .isEqualTo(IntStream.range(0, 100_000).toArray());
  }

  @Test
  void anotherProcessResumesAfterAnyEventOfAPage() throws SQLException {
    phoenix.rowsPerTimestamp(4);
    create();
    phoenix.execute(putAll(0, 10, 1));
    phoenix.moveClock(Duration.ofSeconds(1));
    Walk first = new Walk(feed(SETTINGS));
    Page page = first.step();
    List<String> all = page.events().stream().map(PhoenixFixture::text).toList();

    assertThat(all).hasSize(10);
    for (int i = 0; i < all.size(); i++) {
      assertThat(new Walk(feed(SETTINGS), first.partition, page.cursors().apply(i)).toNow())
          .isEqualTo(all.subList(i + 1, all.size()));
    }
  }

  @Test
  void timeBoundsAreExactThoughATimestampParameterShiftsThem() throws SQLException {
    create();
    phoenix.execute(put(1, 1), put(1, 2), put(1, 3));
    Instant second = events(stream).get(1).timestamp().toInstant();

    assertThat(
            query(
                "SELECT k FROM c WHERE PHOENIX_ROW_TIMESTAMP() > ?",
                row -> 1,
                java.sql.Timestamp.from(second)))
        .hasSize(2);
    assertThat(
            stream
                .from(Start.at(second))
                .until(second)
                .events()
                .map(PhoenixFixture::text)
                .collectList()
                .block(PATIENCE))
        .containsExactly("1=2");
  }

  @Test
  void aCommitHasSeveralTimestampsSoTransactionsAreRefused() {
    create();
    phoenix.execute(putAll(0, 1_000, 1));

    assertThat(events(stream).stream().map(ChangeEvent::timestamp).distinct()).hasSize(10);
    assertThatThrownBy(() -> stream.untilNow().transactions().blockFirst(PATIENCE))
        .isInstanceOf(BraidException.class)
        .hasMessageContaining("ordered()");
  }

  @Test
  void aPoolOfOneServesAGroupAndItsCheckpoints() {
    create();
    phoenix.execute(put(1, 1), split(5), put(1, 2), put(9, 1));
    List<String> seen = new CopyOnWriteArrayList<>();
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setDataSource(phoenix.dataSource());
      pool.setMaximumPoolSize(1);
      try (Braid pooled = Braid.connect(pool, SETTINGS)) {
        pooled.stream("c")
            .untilNow()
            .group("g")
            .process(event -> Mono.fromRunnable(() -> seen.add(text(event))))
            .run()
            .block(PATIENCE);
      }
    }
    assertThat(seen).containsExactlyInAnyOrder("1=1", "1=2", "9=1");
  }
}
