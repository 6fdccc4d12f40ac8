package dev.braid.engine.jdbc;

import dev.braid.engine.jdbc.contract.Failures;
import dev.braid.engine.jdbc.contract.SelfWrapper;
import dev.braid.engine.jdbc.metadata.DatabaseFacts;
import dev.braid.engine.jdbc.result.BraidArray;
import dev.braid.engine.session.Prepared;
import dev.braid.engine.session.Session;
import java.sql.Array;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/** A session, as JDBC shows it. */
final class BraidConnection extends ConnectionDefaults implements SelfWrapper {
  private final String url;
  private final Session session;
  private volatile boolean closed;
  private volatile boolean readOnly;
  private volatile int networkTimeout;

  /** Whether it has tried to write since its transaction began. */
  private volatile boolean writing;

  BraidConnection(String url, Session session) {
    this.url = url;
    this.session = session;
  }

  private Session session() throws SQLException {
    checkOpen();
    return session;
  }

  Prepared prepare(String sql) throws SQLException {
    Failures.checkGiven("SQL", sql);
    return Failures.call(() -> session().prepare(sql));
  }

  @Override
  void checkOpen() throws SQLException {
    if (closed) {
      throw Failures.of("08003", "The connection is closed.");
    }
  }

  /** Precedes each run of a statement that is not read-only. */
  void beginWrite(Prepared statement) throws SQLException {
    if (readOnly) {
      throw Failures.of("25502", "The connection is read-only. Call setReadOnly(false) to write.");
    }
    if (!writing && statement.isTransactional() && !session.autoCommit()) {
      writing = true;
    }
  }

  @Override
  public Statement createStatement() throws SQLException {
    checkOpen();
    return new BraidStatement(this, false);
  }

  @Override
  public PreparedStatement prepareStatement(String sql) throws SQLException {
    return new BraidPreparedStatement(this, prepare(sql));
  }

  @Override
  public void setAutoCommit(boolean on) throws SQLException {
    if (on) {
      writing = false;
    }
    Failures.run(() -> session().autoCommit(on));
  }

  @Override
  public boolean getAutoCommit() throws SQLException {
    return session().autoCommit();
  }

  @Override
  public void commit() throws SQLException {
    writing = false;
    Failures.run(() -> session().commit());
  }

  @Override
  public void rollback() throws SQLException {
    writing = false;
    Failures.run(() -> session().rollback());
  }

  @Override
  public void close() throws SQLException {
    if (!closed) {
      closed = true;
      Failures.run(session::close);
    }
  }

  @Override
  public void abort(Executor executor) throws SQLException {
    Failures.checkGiven("executor", executor);
    if (!closed) {
      closed = true;
      try {
        executor.execute(session::close);
      } catch (RejectedExecutionException e) {
        session.close();
      }
    }
  }

  @Override
  public void setNetworkTimeout(Executor executor, int milliseconds) throws SQLException {
    Failures.checkGiven("executor", executor);
    Failures.checkNotNegative("timeout", milliseconds);
    session().replyTimeLimit(Duration.ofMillis(milliseconds));
    networkTimeout = milliseconds;
  }

  @Override
  public int getNetworkTimeout() throws SQLException {
    checkOpen();
    return networkTimeout;
  }

  @Override
  public boolean isClosed() {
    return closed || session.isLost();
  }

  /** The statements of one that was only lost stay open, so that using them tells of the loss. */
  boolean wasClosed() {
    return closed;
  }

  /** Asks the database, so that a pool drops the connections to one that is gone. */
  @Override
  public boolean isValid(int timeoutSeconds) throws SQLException {
    Failures.checkNotNegative("timeout", timeoutSeconds);
    return timeoutSeconds == 0
        ? answers()
        : CompletableFuture.supplyAsync(this::answers, BraidConnection::inBackground)
            .completeOnTimeout(false, timeoutSeconds, TimeUnit.SECONDS)
            .join();
  }

  /** Runs work that its caller may stop waiting for. */
  private static void inBackground(Runnable work) {
    Thread thread = new Thread(work, "braid-jdbc-wait");
    thread.setDaemon(true);
    thread.start();
  }

  private boolean answers() {
    try (Statement probe = createStatement()) {
      return probe.executeQuery("SELECT 1").next();
    } catch (SQLException e) {
      return false;
    }
  }

  @Override
  public DatabaseMetaData getMetaData() throws SQLException {
    checkOpen();
    return DatabaseFacts.of(this, url, () -> session().relations());
  }

  @Override
  public void setReadOnly(boolean readOnly) throws SQLException {
    checkOpen();
    if (readOnly && writing) {
      throw Failures.of(
          "25001",
          "A transaction that has written cannot become read-only. Commit or roll back first.");
    }
    this.readOnly = readOnly;
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    checkOpen();
    return readOnly;
  }

  @Override
  public Array createArrayOf(String typeName, Object[] elements) throws SQLException {
    checkOpen();
    Failures.checkGiven("type name", typeName);
    Failures.checkGiven("array", elements);
    return BraidArray.of(typeName, elements);
  }
}
