package dev.braid.test;

import static dev.braid.reactor.TestDatabase.PATIENCE;
import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.core.ChangeEvent;
import dev.braid.core.Position;
import dev.braid.core.Scope;
import dev.braid.core.SourceSettings;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.schema.TableName;
import dev.braid.core.source.Feed;
import dev.braid.core.source.Page;
import dev.braid.core.source.Read;
import dev.braid.core.sql.SqlSource;
import dev.braid.core.time.Hlc;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import reactor.core.Disposable;
import reactor.core.Disposables;

/** A simulated cluster with a table {@code T (K, V)} and its stream {@code C}. */
abstract class PhoenixFixture {
  static final Duration LOOKBACK = Duration.ofDays(7);
  static final SourceSettings SETTINGS =
      SourceSettings.defaults().withSettleTime(Duration.ofMillis(20)).withMaxLookback(LOOKBACK);

  final SimulatedPhoenix phoenix = SimulatedPhoenix.create();
  final Braid braid = Braid.connect(phoenix.dataSource(), SETTINGS);
  final ChangeStream stream = braid.stream("c");
  private final Disposable.Composite readers = Disposables.composite();

  @AfterEach
  void close() {
    readers.dispose();
    braid.close();
    phoenix.close();
  }

  void create() {
    phoenix.execute("CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER)", "CREATE CDC c ON t");
  }

  static String put(int key, int value) {
    return "UPSERT INTO t VALUES (" + key + ", " + value + ")";
  }

  static String putAll(int from, int to, int value) {
    return IntStream.range(from, to)
        .mapToObj(key -> "(" + key + ", " + value + ")")
        .collect(Collectors.joining(", ", "UPSERT INTO t VALUES ", ""));
  }

  static String split(int key) {
    return "ALTER TABLE t SPLIT AT (" + key + ")";
  }

  static String merge(int left, int right) {
    return "ALTER TABLE t MERGE (" + left + "), (" + right + ")";
  }

  /**
   * An event as {@code key=value}, {@code key deleted} or {@code key expired}, with a star if it is
   * late.
   */
  static String text(ChangeEvent event) {
    String what =
        switch (event.operation()) {
          case DELETE -> " deleted";
          case TTL_DELETE -> " expired";
          default -> "=" + event.after().get("V");
        };
    return event.key().get("K") + what + (event.isLate() ? "*" : "");
  }

  static List<ChangeEvent> events(ChangeStream of) {
    return of.untilNow().events().collectList().block(PATIENCE);
  }

  static List<String> history(ChangeStream of) {
    return events(of).stream().map(PhoenixFixture::text).toList();
  }

  <T> List<T> query(String sql, Sql.RowReader<T> reader, Object... parameters) throws SQLException {
    try (Sql session = Sql.open(phoenix.dataSource())) {
      return session.list(sql, reader, parameters);
    }
  }

  /** The feed of a process that knows nothing of earlier reads. */
  Feed feed(SourceSettings settings) throws SQLException {
    return SqlSource.of(phoenix.dataSource(), settings)
        .open(TableName.parse("c"), EnumSet.allOf(Scope.class));
  }

  /** A position after all that has been written. */
  Position catchUp(ChangeStream of) {
    return of.untilNow().batches().blockLast(PATIENCE).position();
  }

  Tail tail(ChangeStream of) {
    Tail tail = new Tail();
    readers.add(
        of.batches()
            .subscribe(
                batch -> batch.forEach(event -> tail.seen.add(text(event))), tail.failure::set));
    return tail;
  }

  /** A subscriber that keeps reading. */
  static final class Tail {
    final List<String> seen = new CopyOnWriteArrayList<>();
    final AtomicReference<Throwable> failure = new AtomicReference<>();

    List<String> await(String event) {
      waitUntil(() -> seen.contains(event) || failure.get() != null);
      assertThat(failure).hasValue(null);
      return List.copyOf(seen);
    }
  }

  /** Reads one partition page by page, as the SDK's reader does. */
  final class Walk {
    final Partition partition;
    Feed feed;
    Cursor cursor;
    int maxBytes = 1 << 20;

    Walk(Feed feed, Partition partition, Cursor cursor) {
      this.feed = feed;
      this.partition = partition;
      this.cursor = cursor;
    }

    /** Starts at the beginning of the first partition. */
    Walk(Feed feed) throws SQLException {
      this(feed, feed.topology().partitions().iterator().next(), feed.earliest());
    }

    Page step() throws SQLException {
      Page page = feed.read(new Read(Map.of(partition.id(), partition), cursor, Hlc.MAX, maxBytes));
      cursor = page.next();
      return page;
    }

    /** Reads until a condition holds for the events read, and a page has caught up. */
    List<String> until(Predicate<List<String>> done) {
      List<String> seen = new ArrayList<>();
      waitUntil(
          () -> {
            Page page;
            do {
              page = step();
              page.events().forEach(event -> seen.add(text(event)));
            } while (!page.caughtUp());
            return done.test(seen);
          });
      return seen;
    }

    /** Reads all that has been written. */
    List<String> toNow() {
      Instant now = phoenix.now();
      return until(seen -> cursor.isDrained() || !cursor.resolved().toInstant().isBefore(now));
    }
  }
}
