package dev.braid.engine.jdbc;

import static java.util.Objects.requireNonNull;

import dev.braid.engine.error.Cancellation;
import dev.braid.engine.jdbc.contract.Failures;
import dev.braid.engine.jdbc.contract.SelfWrapper;
import dev.braid.engine.jdbc.result.BraidResultSet;
import dev.braid.engine.session.Prepared;
import dev.braid.engine.session.Result;
import dev.braid.engine.session.Rows;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements, and holds the result of the last one. For one thread at a time, but for cancel.
 */
class BraidStatement extends StatementDefaults implements SelfWrapper {
  private static final int NO_COUNT = -1;
  private static final Object[] NO_PARAMETERS = {};

  final BraidConnection connection;
  private final List<String> batch = new ArrayList<>();
  private volatile @Nullable BraidResultSet results;
  private long updateCount = NO_COUNT;
  private volatile boolean closed;

  /** Of the last run, and so of its result. */
  private volatile Cancellation cancellation = new Cancellation();

  BraidStatement(BraidConnection connection, boolean poolable) {
    super(poolable);
    this.connection = connection;
  }

  /** Every call that brings its own SQL passes here, so that a prepared statement can refuse it. */
  void accept(String sql) throws SQLException {
    checkOpen();
    Failures.checkGiven("SQL", sql);
  }

  final boolean run(Prepared statement, @Nullable Object[] parameters, Cancellation run)
      throws SQLException {
    if (!statement.isReadOnly()) {
      connection.beginWrite(statement);
    }
    Result result = Failures.call(() -> statement.execute(parameters, run));
    if (result instanceof Result.Count count) {
      updateCount = count.rows();
      return false;
    }
    results = new BraidResultSet(this, this::resultClosed, (Rows) result);
    return true;
  }

  final ResultSet query(Prepared statement, @Nullable Object[] parameters, Cancellation run)
      throws SQLException {
    if (!statement.isQuery()) {
      throw Failures.of(
          "XCL07", "The statement gives no rows, and was not run. Use executeUpdate.");
    }
    run(statement, parameters, run);
    return requireNonNull(results);
  }

  final long update(Prepared statement, @Nullable Object[] parameters, Cancellation run)
      throws SQLException {
    if (statement.isReadOnly()) {
      throw Failures.of("XCL08", "The statement is a query, and was not run. Use executeQuery.");
    } else if (statement.isQuery()) {
      // Tools run all DDL this way. The session knows whether the row of a CREATE may be left out.
      connection.beginWrite(statement);
      updateCount =
          Failures.call(() -> statement.executeBatch(Collections.singletonList(parameters), run))[
              0];
    } else {
      run(statement, parameters, run);
    }
    return updateCount;
  }

  /** Lets go of the last result, and gives what stops the next run. */
  final Cancellation begin() throws SQLException {
    checkOpen();
    discardResult();
    Cancellation next = new Cancellation(getQueryTimeout());
    cancellation = next;
    return next;
  }

  /** A result that a later run has replaced completes nothing. */
  private void resultClosed(BraidResultSet result) throws SQLException {
    if (result.equals(results) && !isClosed() && isCloseOnCompletion()) {
      close();
    }
  }

  private void discardResult() {
    BraidResultSet open = results;
    results = null;
    updateCount = NO_COUNT;
    if (open != null) {
      open.release();
    }
  }

  @Override
  final void checkOpen() throws SQLException {
    connection.checkOpen();
    if (closed) {
      throw Failures.of("HY010", "The statement is closed.");
    }
  }

  @Override
  public boolean execute(String sql) throws SQLException {
    accept(sql);
    Cancellation run = begin();
    return run(connection.prepare(sql), NO_PARAMETERS, run);
  }

  @Override
  public ResultSet executeQuery(String sql) throws SQLException {
    accept(sql);
    Cancellation run = begin();
    return query(connection.prepare(sql), NO_PARAMETERS, run);
  }

  @Override
  public long executeLargeUpdate(String sql) throws SQLException {
    accept(sql);
    Cancellation run = begin();
    return update(connection.prepare(sql), NO_PARAMETERS, run);
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    accept(sql);
    batch.add(sql);
  }

  @Override
  public void clearBatch() throws SQLException {
    checkOpen();
    batch.clear();
  }

  /** Each text is a statement of its own. The first that fails ends the batch. */
  @Override
  public long[] executeLargeBatch() throws SQLException {
    Cancellation run = begin();
    long[] counts = new long[batch.size()];
    int done = 0;
    try {
      for (; done < counts.length; done++) {
        counts[done] = update(connection.prepare(batch.get(done)), NO_PARAMETERS, run);
      }
      return counts;
    } catch (SQLException e) {
      throw Failures.batch(e, Arrays.copyOf(counts, done));
    } finally {
      batch.clear();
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
    checkOpen();
    discardResult();
    return false;
  }

  /** Stops the run in hand, or the reading of its result, at the next row. */
  @Override
  public void cancel() throws SQLException {
    checkOpen();
    cancellation.cancel();
    BraidResultSet open = results;
    if (open != null) {
      open.cancel();
    }
  }

  @Override
  public Connection getConnection() throws SQLException {
    checkOpen();
    return connection;
  }

  @Override
  public void close() {
    closed = true;
    batch.clear();
    discardResult();
  }

  @Override
  public boolean isClosed() {
    return closed || connection.wasClosed();
  }
}
