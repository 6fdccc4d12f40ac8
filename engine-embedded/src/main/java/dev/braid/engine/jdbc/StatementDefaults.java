package dev.braid.engine.jdbc;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import dev.braid.engine.jdbc.contract.Failures;
import dev.braid.engine.jdbc.result.ListedRows;
import dev.braid.engine.syntax.ExprText;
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
  private int fetchDirection = ResultSet.FETCH_FORWARD;
  private boolean poolable;
  private boolean closeOnCompletion;
  private int timeoutSeconds;

  StatementDefaults(boolean poolable) {
    this.poolable = poolable;
  }

  abstract void checkOpen() throws SQLException;

  @Override
  public int executeUpdate(String sql) throws SQLException {
    return Ints.saturatedCast(executeLargeUpdate(sql));
  }

  @Override
  public int executeUpdate(String sql, int generatedKeys) throws SQLException {
    return Ints.saturatedCast(executeLargeUpdate(sql, generatedKeys));
  }

  @Override
  public long executeLargeUpdate(String sql, int generatedKeys) throws SQLException {
    Failures.checkKeysFlag(generatedKeys);
    return executeLargeUpdate(sql);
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
    Failures.checkKeysFlag(generatedKeys);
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
  public ResultSet getGeneratedKeys() throws SQLException {
    checkOpen();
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
    Failures.checkOneOf(
        "way to treat the result", current, CLOSE_CURRENT_RESULT, CLOSE_ALL_RESULTS);
    return getMoreResults();
  }

  @Override
  public void setLargeMaxRows(long rows) throws SQLException {
    checkOpen();
    Failures.checkNotNegative("row limit", rows);
    maxRows = rows;
  }

  @Override
  public long getLargeMaxRows() throws SQLException {
    checkOpen();
    return maxRows;
  }

  @Override
  public void setMaxRows(int rows) throws SQLException {
    setLargeMaxRows(rows);
  }

  @Override
  public int getMaxRows() throws SQLException {
    checkOpen();
    return Ints.saturatedCast(maxRows);
  }

  @Override
  public void setFetchSize(int rows) throws SQLException {
    checkOpen();
    Failures.checkNotNegative("fetch size", rows);
    fetchSize = rows;
  }

  @Override
  public int getFetchSize() throws SQLException {
    checkOpen();
    return fetchSize;
  }

  @Override
  public void setQueryTimeout(int seconds) throws SQLException {
    checkOpen();
    Failures.checkNotNegative("timeout", seconds);
    timeoutSeconds = seconds;
  }

  @Override
  public int getQueryTimeout() throws SQLException {
    checkOpen();
    return timeoutSeconds;
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    return null;
  }

  @Override
  public void clearWarnings() throws SQLException {
    checkOpen();
  }

  @Override
  public void setPoolable(boolean poolable) throws SQLException {
    checkOpen();
    this.poolable = poolable;
  }

  @Override
  public boolean isPoolable() throws SQLException {
    checkOpen();
    return poolable;
  }

  @Override
  public void closeOnCompletion() throws SQLException {
    checkOpen();
    closeOnCompletion = true;
  }

  @Override
  public boolean isCloseOnCompletion() throws SQLException {
    checkOpen();
    return closeOnCompletion;
  }

  @Override
  public void setMaxFieldSize(int bytes) throws SQLException {
    checkOpen();
    Failures.checkNotNegative("field size", bytes);
    if (bytes != 0) {
      throw Failures.unsupported("cutting values short");
    }
  }

  @Override
  public int getMaxFieldSize() throws SQLException {
    checkOpen();
    return 0;
  }

  /** The dialect has no escapes, so there is nothing to turn on or off. */
  @Override
  public void setEscapeProcessing(boolean enable) throws SQLException {
    checkOpen();
  }

  /** JDBC has a database with no positioned updates ignore this. */
  @Override
  public void setCursorName(String name) throws SQLException {
    checkOpen();
  }

  /**
   * JDBC's own way leaves backslashes alone, and here one of them would escape the closing quote.
   */
  @Override
  public String enquoteLiteral(String text) throws SQLException {
    checkOpen();
    return ExprText.literal(requireNonNull(text));
  }

  @Override
  public String enquoteNCharLiteral(String text) throws SQLException {
    return enquoteLiteral(text);
  }

  /** It is a hint, which JDBC lets a driver ignore. */
  @Override
  public void setFetchDirection(int direction) throws SQLException {
    checkOpen();
    Failures.checkOneOf(
        "fetch direction",
        direction,
        ResultSet.FETCH_FORWARD,
        ResultSet.FETCH_REVERSE,
        ResultSet.FETCH_UNKNOWN);
    fetchDirection = direction;
  }

  @Override
  public int getFetchDirection() throws SQLException {
    checkOpen();
    return fetchDirection;
  }

  @Override
  public int getResultSetType() throws SQLException {
    checkOpen();
    return ResultSet.TYPE_FORWARD_ONLY;
  }

  @Override
  public int getResultSetConcurrency() throws SQLException {
    checkOpen();
    return ResultSet.CONCUR_READ_ONLY;
  }

  @Override
  public int getResultSetHoldability() throws SQLException {
    checkOpen();
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }
}
