package dev.braid.engine.jdbc;

import dev.braid.engine.jdbc.contract.Failures;
import dev.braid.engine.jdbc.contract.SelfWrapper;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Connections to {@code jdbc:braid:mem:NAME}, {@code jdbc:braid:file:DIR} or {@code
 * jdbc:braid:http://HOST:PORT}. They are cheap, so a pool is optional. The engine has no accounts.
 * A server takes the password as its token.
 */
public final class BraidDataSource implements DataSource, SelfWrapper {
  private volatile @Nullable String url;
  private volatile @Nullable PrintWriter logWriter;
  private volatile int loginTimeout;

  /** For use as a bean: call {@link #setUrl} before asking for a connection. */
  public BraidDataSource() {}

  public BraidDataSource(String url) {
    this.url = url;
  }

  public @Nullable String getUrl() {
    return url;
  }

  public void setUrl(String url) {
    this.url = url;
  }

  @Override
  public Connection getConnection() throws SQLException {
    return getConnection(null, null);
  }

  @Override
  public Connection getConnection(@Nullable String user, @Nullable String password)
      throws SQLException {
    String target = url;
    if (target == null) {
      throw Failures.of(
          "08001",
          "The data source has no URL. Set its url to jdbc:braid:mem:NAME or jdbc:braid:file:DIR.");
    }
    return BraidDriver.open(target, password, loginTimeout);
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return logWriter;
  }

  @Override
  public void setLogWriter(@Nullable PrintWriter logWriter) {
    this.logWriter = logWriter;
  }

  @Override
  public int getLoginTimeout() {
    return loginTimeout;
  }

  @Override
  public void setLoginTimeout(int seconds) {
    loginTimeout = seconds;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw Failures.unsupported("java.util.logging");
  }
}
