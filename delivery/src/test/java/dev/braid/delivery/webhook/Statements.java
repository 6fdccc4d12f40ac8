package dev.braid.delivery.webhook;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A connection for tests, whose results are text. */
public final class Statements implements AutoCloseable {
  final Connection connection;

  public Statements(String url) throws SQLException {
    connection = DriverManager.getConnection(url);
  }

  /** The rows of the last statement. */
  @CanIgnoreReturnValue
  public List<Map<String, String>> run(String... statements) throws SQLException {
    List<Map<String, String>> rows = new ArrayList<>();
    for (String sql : statements) {
      rows.clear();
      try (Statement statement = connection.createStatement()) {
        for (ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
            result != null && result.next(); ) {
          Map<String, String> row = new HashMap<>();
          for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            row.put(result.getMetaData().getColumnLabel(i), result.getString(i));
          }
          rows.add(row);
        }
      }
    }
    return rows;
  }

  public Map<String, String> stream() throws SQLException {
    return run("SHOW CHANGE STREAMS").get(0);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
