package dev.braid.benchmarks.wide;

import dev.braid.core.jdbc.Sql;
import dev.braid.engine.jdbc.BraidDataSource;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** The ways to write a load through JDBC. */
enum Writer {
  /** A prepared batch for each commit. */
  PREPARED,
  /** A statement with literals for each row. */
  LITERAL,
  /** A statement with literals for each commit. */
  LITERAL_ROWS;

  /** The writers take the commits in turn. */
  void write(String url, String table, Load load, int writers) throws Exception {
    concurrently(
        url,
        writers,
        (sql, writer) -> {
          sql.connection().setAutoCommit(this != LITERAL);
          try (Statement plain = sql.connection().createStatement();
              PreparedStatement upsert = sql.prepare(prepared(table, load))) {
            for (int commit = writer; commit < load.commits(); commit += writers) {
              write(table, load.commit(commit), upsert, plain);
              if (load.reshaped()) {
                plain.execute(reshape(table, commit));
              }
            }
          }
        });
  }

  private void write(
      String table, List<List<Object>> rows, PreparedStatement upsert, Statement plain)
      throws SQLException {
    switch (this) {
      case PREPARED -> {
        for (List<Object> row : rows) {
          for (int i = 0; i < row.size(); i++) {
            upsert.setObject(i + 1, row.get(i));
          }
          upsert.addBatch();
        }
        upsert.executeBatch();
      }
      case LITERAL -> {
        for (List<Object> row : rows) {
          plain.executeUpdate(literal(table, List.of(row)));
        }
        plain.getConnection().commit();
      }
      case LITERAL_ROWS -> plain.executeUpdate(literal(table, rows));
    }
  }

  static String prepared(String table, Load load) {
    return "UPSERT INTO " + table + " VALUES " + Sql.placeholders(load.layout().names.size());
  }

  static String literal(String table, List<List<Object>> rows) {
    StringJoiner statement = new StringJoiner(", ", "UPSERT INTO " + table + " VALUES ", "");
    for (List<Object> row : rows) {
      StringJoiner values = new StringJoiner(", ", "(", ")");
      row.forEach(
          value -> values.add(value instanceof String ? "'" + value + "'" : value.toString()));
      statement.add(values.toString());
    }
    return statement.toString();
  }

  /** Splits the table in an even step, and merges it again in an odd one. */
  static String reshape(String table, int step) {
    return "ALTER TABLE " + table + (step % 2 == 0 ? " SPLIT AT (50)" : " MERGE (0), (50)");
  }

  interface Work {
    void run(Sql sql, int writer) throws SQLException;
  }

  /** Each writer has a thread and a connection. */
  static void concurrently(String url, int writers, Work work) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(writers);
    try {
      List<Callable<Boolean>> tasks = new ArrayList<>();
      for (int i = 0; i < writers; i++) {
        int writer = i;
        tasks.add(
            () -> {
              try (Sql sql = Sql.open(new BraidDataSource(url))) {
                work.run(sql, writer);
                return true;
              }
            });
      }
      for (Future<Boolean> task : threads.invokeAll(tasks)) {
        task.get();
      }
    } finally {
      threads.shutdown();
    }
  }
}
