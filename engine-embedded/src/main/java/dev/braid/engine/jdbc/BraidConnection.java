package dev.braid.engine.jdbc;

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
import java.util.concurrent.TimeUnit;

/** A session, as JDBC shows it. */
final class BraidConnection extends ConnectionDefaults implements SelfWrapper {
  private final String url;
  private final Session session;
  private volatile boolean closed;
  private volatile boolean readOnly;
  private volatile int networkTimeout;

  BraidConnection(String url, Session session) {
    this.url = url;
    this.session = session;
  }

  String url() {
    return url;
  }

  Session session() throws SQLException {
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

  void checkWritable() throws SQLException {
    if (readOnly) {
      throw Failures.of("25502", "The connection is read-only. Call setReadOnly(false) to write.");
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
    Failures.run(() -> session().autoCommit(on));
  }

  @Override
  public boolean getAutoCommit() throws SQLException {
    return session().autoCommit();
  }

  @Override
  public void commit() throws SQLException {
    Failures.run(() -> session().commit());
  }

  @Override
  public void rollback() throws SQLException {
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
      executor.execute(session::close);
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

  private static void inBackground(Runnable probe) {
    Thread thread = new Thread(probe, "braid-connection-probe");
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
    return DatabaseFacts.of(this);
  }

  @Override
  public void setReadOnly(boolean readOnly) throws SQLException {
    checkOpen();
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
    return BraidArray.of(typeName, elements);
  }
}
