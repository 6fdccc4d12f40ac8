package dev.braid.benchmarks.soak;

import static com.google.common.base.Preconditions.checkState;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;

/** Two writers, with rows that expire, a view of each table, and splits and merges. */
final class Workload {
  static final int ROWS = 1024;
  static final int ROWS_A_COMMIT = 16;
  static final String STREAM = "changes";
  static final String RETENTION = "'4 minutes'";

  private static final int WRITERS = 2;
  private static final int PADDING_BYTES = 1024;
  private static final Duration BETWEEN_COMMITS = Duration.ofMillis(400);
  private static final Duration BETWEEN_RESHAPES = Duration.ofSeconds(3);

  private final String url;
  private final AtomicLong commits = new AtomicLong();
  private final List<Thread> threads = new ArrayList<>();
  private volatile boolean stopping;

  Workload(String url) throws SQLException {
    this.url = url;
    run("CREATE TABLE counters (id INTEGER PRIMARY KEY, n BIGINT, padding VARCHAR)");
    run("CREATE TABLE visits (id BIGINT PRIMARY KEY, seen BOOLEAN) TTL = 2");
    stream(STREAM, "");
    run("CREATE CHANGE STREAM visit_changes ON visits WITH (RETENTION = " + RETENTION + ")");
    run(
        "CREATE MATERIALIZED VIEW changed STREAMING AS SELECT id, count(*) AS seen, max(n) AS last FROM changes GROUP BY id");
    run(
        "CREATE MATERIALIZED VIEW visited STREAMING AS SELECT event_type, count(*) AS seen FROM visit_changes GROUP BY event_type");
  }

  /** Each option ends with a comma. */
  void stream(String name, String options) throws SQLException {
    run(
        "CREATE CHANGE STREAM %s ON counters WITH (%s RETENTION = %s)"
            .formatted(name, options, RETENTION));
  }

  void start(SplittableRandom random) {
    for (int writer = 0; writer < WRITERS; writer++) {
      int own = writer;
      SplittableRandom ownRandom = random.split();
      threads.add(Soak.spawn(() -> write(own, ownRandom)));
    }
    threads.add(Soak.spawn(() -> reshape(random)));
  }

  private void write(int writer, SplittableRandom random) throws Exception {
    long[] counts = new long[ROWS];
    byte[] padding = new byte[PADDING_BYTES];
    try (Connection connection = DriverManager.getConnection(url);
        PreparedStatement count =
            connection.prepareStatement("UPSERT INTO counters VALUES (?, ?, ?)");
        PreparedStatement visit =
            connection.prepareStatement("UPSERT INTO visits VALUES (?, TRUE)")) {
      connection.setAutoCommit(false);
      for (long visitor = writer; !stopping; visitor += WRITERS) {
        for (int slot : random.ints(0, ROWS / WRITERS).distinct().limit(ROWS_A_COMMIT).toArray()) {
          int row = slot * WRITERS + writer;
          random.nextBytes(padding);
          count.setInt(1, row);
          count.setLong(2, ++counts[row]);
          count.setString(3, Base64.getEncoder().encodeToString(padding));
          count.addBatch();
        }
        count.executeBatch();
        visit.setLong(1, visitor);
        visit.execute();
        connection.commit();
        commits.incrementAndGet();
        Thread.sleep(BETWEEN_COMMITS.toMillis());
      }
    }
  }

  private void reshape(SplittableRandom random) throws Exception {
    Set<Integer> boundaries = new HashSet<>();
    while (!stopping) {
      int key = random.nextInt(1, 16) * ROWS / 16;
      if (boundaries.add(key)) {
        run("ALTER TABLE counters SPLIT AT (" + key + ")");
      } else {
        boundaries.remove(key);
        run("ALTER TABLE counters MERGE (" + (key - 1) + "), (" + key + ")");
      }
      Thread.sleep(BETWEEN_RESHAPES.toMillis());
    }
  }

  void stop() throws InterruptedException {
    stopping = true;
    for (Thread thread : threads) {
      thread.join();
    }
  }

  long changes() {
    return commits.get() * ROWS_A_COMMIT;
  }

  /** What the views have counted, in changes of the counters. */
  List<Ledger.Total> views() throws SQLException {
    checkState(
        number("SELECT count(*) FROM changed WHERE seen <> last") == 0,
        "The view has lost or doubled a change.");
    return List.of(
        new Ledger.Total("view", number("SELECT sum(seen) FROM changed"), 0),
        new Ledger.Total(
            "TTL",
            ROWS_A_COMMIT * number("SELECT sum(seen) FROM visited WHERE event_type = 'TTL_DELETE'"),
            0));
  }

  private long number(String query) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      return result.next() ? result.getLong(1) : 0;
    }
  }

  private void run(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
