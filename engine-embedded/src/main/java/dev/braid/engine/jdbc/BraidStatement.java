package dev.braid.engine.jdbc;

import static java.util.Objects.requireNonNull;

import dev.braid.engine.session.Prepared;
import dev.braid.engine.session.Result;
import dev.braid.engine.session.Rows;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements, and holds the result of the last one. For one thread at a time, but for cancel.
 */
class BraidStatement extends StatementDefaults implements SelfWrapper {
  private static final int NO_COUNT = -1;

  final BraidConnection connection;
  private final List<String> batch = new ArrayList<>();
  private volatile @Nullable BraidResultSet results;
  private long updateCount = NO_COUNT;
  private boolean closed;

  BraidStatement(BraidConnection connection) {
    this.connection = connection;
  }

  /** Every call that brings its own SQL passes here, so that a prepared statement can refuse it. */
  String accept(String sql) throws SQLException {
    checkOpen();
    return sql;
  }

  final boolean run(Prepared statement, @Nullable Object... parameters) throws SQLException {
    begin();
    if (!statement.isReadOnly()) {
      connection.checkWritable();
    }
    Result result = Failures.call(() -> statement.execute(parameters));
    if (result instanceof Result.Count count) {
      updateCount = count.rows();
      return false;
    }
    results = new BraidResultSet(this, (Rows) result, getLargeMaxRows());
    return true;
  }

  final ResultSet query(Prepared statement, @Nullable Object... parameters) throws SQLException {
    if (!statement.isQuery()) {
      throw Failures.of(
          "XCL07", "The statement gives no rows, and was not run. Use executeUpdate.");
    }
    run(statement, parameters);
    return requireNonNull(results);
  }

  final long update(Prepared statement, @Nullable Object... parameters) throws SQLException {
    if (statement.isReadOnly()) {
      throw Failures.of("XCL08", "The statement is a query, and was not run. Use executeQuery.");
    }
    if (run(statement, parameters)) {
      // Tools that run all DDL this way have no use for the row that a CREATE may give.
      discardResult();
      updateCount = 0;
    }
    return updateCount;
  }

  /** Lets go of the last result. */
  final void begin() throws SQLException {
    checkOpen();
    discardResult();
  }

  private void discardResult() {
    BraidResultSet open = results;
    results = null;
    updateCount = NO_COUNT;
    if (open != null) {
      open.release();
    }
  }

  final void checkOpen() throws SQLException {
    connection.checkOpen();
    if (closed) {
      throw Failures.of("HY010", "The statement is closed.");
    }
  }

  @Override
  public boolean execute(String sql) throws SQLException {
    return run(connection.prepare(accept(sql)));
  }

  @Override
  public ResultSet executeQuery(String sql) throws SQLException {
    return query(connection.prepare(accept(sql)));
  }

  @Override
  public long executeLargeUpdate(String sql) throws SQLException {
    return update(connection.prepare(accept(sql)));
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    batch.add(accept(sql));
  }

  @Override
  public void clearBatch() {
    batch.clear();
  }

  /** Each text is a statement of its own. The first that fails ends the batch. */
  @Override
  public long[] executeLargeBatch() throws SQLException {
    begin();
    long[] counts = new long[batch.size()];
    int done = 0;
    try {
      for (; done < counts.length; done++) {
        counts[done] = executeLargeUpdate(batch.get(done));
      }
      return counts;
    } catch (SQLException e) {
      throw Failures.batch(e, Arrays.copyOf(counts, done));
    } finally {
      clearBatch();
      discardResult();
    }
  }

  @Override
  public @Nullable ResultSet getResultSet() throws SQLException {
    checkOpen();
    return results;
  }

  @Override
  public long getLargeUpdateCount() throws SQLException {
    checkOpen();
    return updateCount;
  }

  @Override
  public boolean getMoreResults() throws SQLException {
    begin();
    return false;
  }

  /** Ends the reading of the current result at its next row. */
  @Override
  public void cancel() {
    BraidResultSet open = results;
    if (open != null) {
      open.cancel();
    }
  }

  @Override
  public Connection getConnection() {
    return connection;
  }

  @Override
  public void close() {
    closed = true;
    clearBatch();
    discardResult();
  }

  @Override
  public boolean isClosed() {
    return closed || connection.isClosed();
  }
}
