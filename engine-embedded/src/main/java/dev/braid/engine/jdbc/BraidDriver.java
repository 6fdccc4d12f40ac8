package dev.braid.engine.jdbc;

import dev.braid.core.wire.Endpoint;
import dev.braid.engine.jdbc.contract.Failures;
import dev.braid.engine.jdbc.metadata.DatabaseFacts;
import dev.braid.engine.remote.HttpSession;
import dev.braid.engine.session.EmbeddedSession;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Locale;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The driver of {@code jdbc:braid:} URLs. {@link DriverManager} finds it by itself. */
public final class BraidDriver implements Driver {

  static {
    try {
      DriverManager.registerDriver(new BraidDriver());
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  /** A server has so many seconds to answer, or with 0 as long as a call would wait. */
  static Connection open(String url, @Nullable String password, int timeoutSeconds)
      throws SQLException {
    if (Endpoint.accepts(url)) {
      HttpSession session = Failures.call(() -> HttpSession.open(url, password, timeoutSeconds));
      return new BraidConnection(session.url(), session);
    }
    return new BraidConnection(url, Failures.call(() -> EmbeddedSession.open(url)));
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties properties)
      throws SQLException {
    return acceptsURL(url)
        ? open(
            url,
            properties == null ? null : properties.getProperty("password"),
            DriverManager.getLoginTimeout())
        : null;
  }

  @Override
  public boolean acceptsURL(String url) throws SQLException {
    Failures.checkGiven("URL", url);
    return url.toLowerCase(Locale.ROOT).startsWith("jdbc:braid:");
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties properties) {
    return new DriverPropertyInfo[0];
  }

  @Override
  public int getMajorVersion() {
    return DatabaseFacts.MAJOR_VERSION;
  }

  @Override
  public int getMinorVersion() {
    return DatabaseFacts.MINOR_VERSION;
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw Failures.unsupported("java.util.logging");
  }
}
