package dev.braid.engine.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ViewTest extends SqlFixture {
  private static final String VIEW = "CREATE MATERIALIZED VIEW v STREAMING AS ";

  @BeforeEach
  void createStream() throws SQLException {
    run(
        "CREATE TABLE orders (id INTEGER PRIMARY KEY, region VARCHAR, total DECIMAL(12,2), weight DOUBLE)",
        "CREATE CHANGE STREAM order_changes ON orders");
  }

  @Test
  void viewsAreListedWithTheirStreamsAndQueries() throws SQLException {
    String sql = "SELECT COUNT(*) FROM order_changes";
    run(VIEW + sql, "CREATE TABLE views (views INTEGER PRIMARY KEY)");

    assertThat(rows("show materialized views")).startsWith("V,ORDER_CHANGES,").endsWith("," + sql);
    run("DROP MATERIALIZED VIEW v");
    assertThat(rows("SHOW MATERIALIZED VIEWS")).isEmpty();
  }

  @Test
  void aBucketIsFinalizedWhenTimePassesItsEndOnAQuietStream() throws SQLException {
    run(
        """
        CREATE MATERIALIZED VIEW order_stats STREAMING AS
        SELECT time_bucket('5 minutes', event_time) AS bucket, count(*), sum(total)
        FROM order_changes WHERE event_type = 'INSERT' GROUP BY bucket;""",
        "UPSERT INTO orders (id, total) VALUES (1, 0.10), (2, 0.20)",
        "UPDATE orders SET total = 9");
    now.set(Instant.parse("2030-01-02T03:04:59.999Z"));
    assertThat(rows("SELECT MINUTE(bucket), count, sum, finalized FROM order_stats"))
        .isEqualTo("0,2,0.30,false");
    pass(Duration.ofMillis(1));
    assertThat(rows("SELECT finalized FROM order_stats")).isEqualTo("true");
    run("UPSERT INTO orders (id) VALUES (3)");
    assertThat(rows("SELECT MINUTE(bucket), count, sum, finalized FROM order_stats"))
        .isEqualTo("0,2,0.30,true;5,1,null,false");
  }

  @Test
  void itGivesWhatTheSameQueryOfTheRowsGivesWhoeverBringsItUpToDate() throws Exception {
    String query =
        "SELECT region, id %% 3 AS part, COUNT(*), SUM(total), MIN(total), MAX(region), AVG(total), SUM(weight)%s FROM %s GROUP BY 1, part HAVING COUNT(total) > 1";
    run(VIEW + query.formatted("", "order_changes"));
    Random random = new Random(1);
    AtomicBoolean writing = new AtomicBoolean(true);
    Callable<Void> reader =
        () -> {
          try (Session other = newSession(1 << 20)) {
            while (writing.get()) {
              text(other.prepare("SELECT * FROM v").execute());
            }
          }
          return null;
        };
    ExecutorService threads = Executors.newFixedThreadPool(2);
    List<Future<Void>> readers = List.of(threads.submit(reader), threads.submit(reader));
    try {
      for (int id = 0; id < 500; id++) {
        count(
            "INSERT INTO orders VALUES (?, ?, ?, ?)",
            id,
            id % 7 == 0 ? null : "r" + random.nextInt(4),
            id % 5 == 0 ? null : BigDecimal.valueOf(random.nextInt(9999), 2),
            id / 4.0);
      }
    } finally {
      writing.set(false);
      threads.shutdown();
    }
    for (Future<Void> done : readers) {
      done.get();
    }
    assertThat(rows("SELECT * FROM v")).isEqualTo(rows(query.formatted(", FALSE", "orders")));
    assertThat(rows("SELECT count FROM v WHERE region = 'r1' AND part = 2.0"))
        .isEqualTo(rows("SELECT COUNT(*) FROM orders WHERE region = 'r1' AND id % 3 = 2"));
    assertThat(plan("SELECT * FROM v WHERE region = 'r1'")).startsWith("RANGE SCAN OVER V");
  }

  @Test
  void itCountsEventsThroughSchemaChangesAndRetractsNothing() throws SQLException {
    run(
        "UPSERT INTO orders (id, total) VALUES (1, 5)",
        VIEW + "SELECT event_type, COUNT(*), SUM(total) FROM order_changes GROUP BY event_type");
    run(
        "DELETE FROM orders",
        "ALTER TABLE orders DROP COLUMN total",
        "UPSERT INTO orders VALUES (2)",
        "DROP TABLE orders");
    assertThat(rows("SELECT * FROM v")).isEqualTo("DELETE,1,5.00,false;INSERT,2,5.00,false");
  }

  @ParameterizedTest
  @CsvSource({"VARCHAR, '''x'''", "DECIMAL, 7"})
  void aNamesakeOfADroppedColumnIsAnotherColumn(String type, String value) throws SQLException {
    String query = "SELECT COUNT(*), COUNT(total) AS known FROM order_changes";
    run(
        VIEW + query,
        "UPSERT INTO orders (id, total) VALUES (1, 5), (2, 5)",
        "ALTER TABLE orders DROP COLUMN total",
        "ALTER TABLE orders ADD total " + type,
        "UPSERT INTO orders (id, total) VALUES (3, " + value + ")",
        "CREATE MATERIALIZED VIEW later STREAMING AS " + query);
    assertThat(rows("SELECT * FROM v")).isEqualTo("3,2,false");
    assertThat(rows("SELECT * FROM later")).isEqualTo("3,1,false");
  }

  @Test
  void aLaterTablesColumnCountsOnlyIfItHoldsTheSameKindOfValues() throws SQLException {
    run(
        "CREATE CHANGE STREAM everything ON *",
        VIEW + "SELECT COUNT(*), SUM(total) FROM everything",
        "UPSERT INTO orders (id, total) VALUES (1, 5)",
        "DROP TABLE orders",
        "CREATE TABLE orders (id INTEGER PRIMARY KEY, total INTEGER)",
        "UPSERT INTO orders VALUES (1, 2)",
        "CREATE TABLE notes (id INTEGER PRIMARY KEY, total VARCHAR)",
        "UPSERT INTO notes VALUES (1, 'x')");
    assertThat(rows("SELECT * FROM v")).isEqualTo("3,7.00,false");
  }

  @Test
  void groupsThatSpanSeveralBatchesCountEachEventOnce() throws SQLException {
    fill("orders (id, weight)", 40_000);
    run(VIEW + "SELECT id % 20000 AS part, COUNT(*) AS n FROM order_changes GROUP BY part");
    assertThat(rows("SELECT COUNT(*), MIN(n), MAX(n) FROM v")).isEqualTo("20000,2,2");
  }

  @Test
  void itSeesEveryEventThatItsStreamThenCompactsOrDrops() throws SQLException {
    run(
        "CREATE CHANGE STREAM ring ON orders WITH (MAX_EVENTS = 1, COMPACTION = 'key')",
        VIEW + "SELECT COUNT(*) FROM ring");
    assertThat(rows("SELECT * FROM v")).isEqualTo("0,false");
    run(
        "UPSERT INTO orders VALUES (1), (2), (3)",
        "UPSERT INTO orders VALUES (3)",
        "ALTER TABLE orders COMPACT");
    assertThat(rows("SELECT * FROM v")).isEqualTo("4,false");
  }

  @Test
  void anEventThatItCannotComputeStopsItAndNoWriter() throws SQLException {
    run(
        VIEW + "SELECT SUM(10 / id) FROM order_changes",
        "UPSERT INTO orders VALUES (1)",
        "UPSERT INTO orders VALUES (0)",
        "ALTER TABLE orders COMPACT");
    fails("22012", "SELECT * FROM v").hasMessageContaining("V has stopped before lsn 2");
  }

  @Test
  void itIsReadOnlyAndKeepsItsStream() throws SQLException {
    run(VIEW + "SELECT COUNT(*) FROM order_changes");
    fails("42000", "DELETE FROM v");
    fails("55006", "DROP CHANGE STREAM order_changes")
        .hasMessageContaining("DROP MATERIALIZED VIEW V");
    run(
        "DROP MATERIALIZED VIEW v",
        "DROP MATERIALIZED VIEW IF EXISTS v",
        "DROP CHANGE STREAM order_changes");
    fails("42M03", "SELECT * FROM v");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          42M03 | COUNT(*) FROM orders                                                 | needs a stream
          0A000 | id FROM order_changes                                                | aggregates no stream
          0A000 | COUNT(DISTINCT id) FROM order_changes                                | DISTINCT
          0A000 | COUNT(*) FROM order_changes LIMIT 1                                  | LIMIT
          0A000 | COUNT(*) FROM order_changes WHERE event_time < NOW()                 | outlasts
          42703 | SUM(totl) FROM order_changes                                         | Did you mean TOTAL?
          42Y27 | id, COUNT(*) FROM order_changes                                      | GROUP BY
          42892 | COUNT(*) AS finalized FROM order_changes                             | two columns
          22000 | COUNT(*) FROM order_changes GROUP BY time_bucket('soon', event_time) | 5 minutes
          """)
  void aWrongViewIsRefusedWithItsCauseAndNotMade(String sqlState, String query, String cause) {
    fails(sqlState, VIEW + "SELECT " + query).hasMessageContaining(cause);
    fails("42M03", "SELECT * FROM v");
  }
}
