package dev.braid.engine.jdbc;

import com.google.common.primitives.Ints;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement's settings, and the overloads that only narrow or repeat another method. */
abstract class StatementDefaults implements Statement {
  private long maxRows;
  private int fetchSize;
  private boolean poolable;
  private boolean closeOnCompletion;
  private @Nullable SQLWarning warning;

  @Override
  public int executeUpdate(String sql) throws SQLException {
    return Ints.saturatedCast(executeLargeUpdate(sql));
  }

  @Override
  public int executeUpdate(String sql, int generatedKeys) throws SQLException {
    return executeUpdate(sql);
  }

  @Override
  public int executeUpdate(String sql, int[] keyColumns) throws SQLException {
    throw Failures.unsupported("generated keys");
  }

  @Override
  public int executeUpdate(String sql, String[] keyColumns) throws SQLException {
    throw Failures.unsupported("generated keys");
  }

  @Override
  public boolean execute(String sql, int generatedKeys) throws SQLException {
    return execute(sql);
  }

  @Override
  public boolean execute(String sql, int[] keyColumns) throws SQLException {
    throw Failures.unsupported("generated keys");
  }

  @Override
  public boolean execute(String sql, String[] keyColumns) throws SQLException {
    throw Failures.unsupported("generated keys");
  }

  @Override
  public ResultSet getGeneratedKeys() {
    return ListedRows.resultSet(List.of(), List.of());
  }

  @Override
  public int[] executeBatch() throws SQLException {
    return Arrays.stream(executeLargeBatch()).mapToInt(Ints::saturatedCast).toArray();
  }

  @Override
  public int getUpdateCount() throws SQLException {
    return Ints.saturatedCast(getLargeUpdateCount());
  }

  @Override
  public boolean getMoreResults(int current) throws SQLException {
    if (current == KEEP_CURRENT_RESULT) {
      throw Failures.unsupported("several open results of one statement");
    }
    return getMoreResults();
  }

  @Override
  public void setLargeMaxRows(long rows) throws SQLException {
    Failures.checkNotNegative("row limit", rows);
    maxRows = rows;
  }

  @Override
  public long getLargeMaxRows() {
    return maxRows;
  }

  @Override
  public void setMaxRows(int rows) throws SQLException {
    setLargeMaxRows(rows);
  }

  @Override
  public int getMaxRows() {
    return Ints.saturatedCast(maxRows);
  }

  @Override
  public void setFetchSize(int rows) throws SQLException {
    Failures.checkNotNegative("fetch size", rows);
    fetchSize = rows;
  }

  @Override
  public int getFetchSize() {
    return fetchSize;
  }

  /** Warns and does not fail, as pools and transaction managers set a timeout unasked. */
  @Override
  public void setQueryTimeout(int seconds) throws SQLException {
    Failures.checkNotNegative("timeout", seconds);
    if (seconds > 0) {
      warning = new SQLWarning("Braid does not time statements out.", "01S02");
    }
  }

  @Override
  public int getQueryTimeout() {
    return 0;
  }

  @Override
  public @Nullable SQLWarning getWarnings() {
    return warning;
  }

  @Override
  public void clearWarnings() {
    warning = null;
  }

  @Override
  public void setPoolable(boolean poolable) {
    this.poolable = poolable;
  }

  @Override
  public boolean isPoolable() {
    return poolable;
  }

  @Override
  public void closeOnCompletion() {
    closeOnCompletion = true;
  }

  @Override
  public boolean isCloseOnCompletion() {
    return closeOnCompletion;
  }

  @Override
  public void setMaxFieldSize(int bytes) throws SQLException {
    if (bytes != 0) {
      throw Failures.unsupported("cutting values short");
    }
  }

  @Override
  public int getMaxFieldSize() {
    return 0;
  }

  /** The dialect has no escapes, so there is nothing to turn on or off. */
  @Override
  public void setEscapeProcessing(boolean enable) {}

  @Override
  public void setCursorName(String name) throws SQLException {
    throw Failures.unsupported("named cursors");
  }

  /** It is a hint, which JDBC lets a driver ignore. */
  @Override
  public void setFetchDirection(int direction) {}

  @Override
  public int getFetchDirection() {
    return ResultSet.FETCH_FORWARD;
  }

  @Override
  public int getResultSetType() {
    return ResultSet.TYPE_FORWARD_ONLY;
  }

  @Override
  public int getResultSetConcurrency() {
    return ResultSet.CONCUR_READ_ONLY;
  }

  @Override
  public int getResultSetHoldability() {
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }
}
