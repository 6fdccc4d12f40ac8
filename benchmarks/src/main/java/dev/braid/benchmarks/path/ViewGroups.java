package dev.braid.benchmarks.path;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import dev.braid.benchmarks.measure.Report;
import dev.braid.core.jdbc.DriverSource;
import dev.braid.core.jdbc.Sql;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;

/** What a streaming view costs for each event, as the number of its groups grows. */
public final class ViewGroups {
  private static final int EVENTS = 1_000_000;
  private static final int COMMIT_SIZE = 1_000;

  /** A prime, so that stepping by it visits every group once, in no order. */
  private static final long STRIDE = 387_743;

  private ViewGroups() {}

  public static void run(String url) throws Exception {
    try (Sql sql = Sql.open(DriverSource.of(url))) {
      sql.update(
          "CREATE TABLE sales (id BIGINT PRIMARY KEY, customer BIGINT, total DECIMAL(12,2))");
      sql.update("CREATE CHANGE STREAM changes ON sales");
      write(sql);
      Map<String, Callable<Double>> paths = new LinkedHashMap<>();
      for (int groups : new int[] {100, 10_000, 1_000_000}) {
        paths.put(
            String.format(Locale.ROOT, "a view with %,d groups", groups), () -> cost(sql, groups));
      }
      Report.compare("µs/event", paths);
    }
  }

  /** Each customer comes twice, so that half of a million groups' events find a stored group. */
  private static void write(Sql sql) throws SQLException {
    try (PreparedStatement upsert = sql.prepare("UPSERT INTO sales VALUES (?, ?, 1.25)")) {
      for (long id = 0; id < 2L * EVENTS; id++) {
        upsert.setLong(1, id);
        upsert.setLong(2, id * STRIDE % EVENTS);
        upsert.addBatch();
        if ((id + 1) % COMMIT_SIZE == 0) {
          upsert.executeBatch();
        }
      }
    }
  }

  private static double cost(Sql sql, int groups) throws Exception {
    double seconds =
        Report.seconds(
            () -> {
              sql.update(
                  "CREATE MATERIALIZED VIEW v STREAMING AS SELECT customer % "
                      + groups
                      + " AS who, COUNT(*), SUM(total), MAX(id) FROM changes GROUP BY who");
              long count =
                  requireNonNull(
                      sql.first("SELECT count FROM v WHERE who = 7", row -> row.getLong(1)));
              checkState(count == 2L * EVENTS / groups, "A group has %s events.", count);
            });
    sql.update("DROP MATERIALIZED VIEW v");
    return seconds * 1e6 / (2L * EVENTS);
  }
}
