package dev.braid.engine.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.core.jdbc.Sql;
import dev.braid.core.schema.TableName;
import dev.braid.engine.group.Consumption;
import dev.braid.engine.jdbc.BraidDataSource;
import java.io.BufferedReader;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class StreamCrashTest {
  @TempDir Path directory;

  private static List<Long> numbers(Sql sql, String query) throws SQLException {
    return sql.list(query, row -> row.getLong(1));
  }

  /**
   * Writes, reads a view and commits for a group until it is killed, and prints each lsn committed.
   */
  static final class Victim {
    private Victim() {}

    public static void main(String[] arguments) throws SQLException {
      try (Database database = Database.open(arguments[0]);
          Sql sql = Sql.open(new BraidDataSource(arguments[0]))) {
        Consumption stream = Consumption.of(database, TableName.parse("ring"));
        for (long key = numbers(sql, "SELECT COUNT(*) FROM t").get(0) + 1; ; key++) {
          sql.update("INSERT INTO t VALUES (?)", key);
          if (key % 3 == 0) {
            numbers(sql, "SELECT total FROM v");
            stream.oldestLsn();
            System.out.println(stream.commit("g", key));
          }
        }
      }
    }
  }

  @Test
  void aKillLosesNoOffsetAndNeitherDropsNorDoublesAnEventOfAViewOrALoss() throws Exception {
    String url = "jdbc:braid:file:" + directory.resolve("data");
    try (Sql sql = Sql.open(new BraidDataSource(url))) {
      sql.update("CREATE TABLE t (k BIGINT PRIMARY KEY)");
      sql.update("CREATE TABLE gone (k BIGINT PRIMARY KEY)");
      sql.update("CREATE CHANGE STREAM ring ON t, gone WITH (MAX_EVENTS = 4, COMPACTION = 'key')");
      sql.update("CREATE MATERIALIZED VIEW v STREAMING AS SELECT SUM(k) AS total FROM ring");
      sql.update("DROP TABLE gone");
    }
    for (int lines : new int[] {5, 20}) {
      Process victim = Jvms.start(List.of(), directory, Victim.class, url);
      long acknowledged;
      try (BufferedReader output = victim.inputReader(UTF_8)) {
        acknowledged = Long.parseLong(output.lines().skip(lines).findFirst().orElseThrow());
      } finally {
        victim.toHandle().destroyForcibly();
        victim.waitFor();
      }
      try (Database database = Database.open(url);
          Sql sql = Sql.open(new BraidDataSource(url))) {
        Consumption stream = Consumption.of(database, TableName.parse("ring"));
        long rows = numbers(sql, "SELECT COUNT(*) FROM t").get(0);
        assertThat(stream.committed("g")).isBetween(acknowledged, rows);
        assertThat(stream.lostAfter(2)).isEqualTo(rows - 4 - 2);
        assertThat(numbers(sql, "SELECT total FROM v")).containsExactly(rows * (rows + 1) / 2);
      }
    }
  }
}
