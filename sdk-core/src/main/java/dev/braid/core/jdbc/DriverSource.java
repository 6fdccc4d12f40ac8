package dev.braid.core.jdbc;

import com.google.common.collect.Iterables;
import dev.braid.core.BraidException;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Connections straight from a driver. Unlike {@link DriverManager}, it can use a driver that only
 * the context class loader sees, and it never puts the URL in a message.
 */
public final class DriverSource implements DataSource {
  private static final Pattern SCHEME = Pattern.compile("^jdbc:[\\w+-]{1,40}");

  private final Driver driver;
  private final String url;

  private DriverSource(Driver driver, String url) {
    this.driver = driver;
    this.url = url;
  }

  /**
   * Finds the driver for a URL, and does not connect.
   *
   * @throws BraidException if there is none
   */
  public static DataSource of(String url) {
    Matcher scheme = SCHEME.matcher(url);
    if (!scheme.find()) {
      throw new BraidException(
          "That is not a JDBC URL. Write jdbc:braid:mem:NAME, jdbc:braid:file:DIR or jdbc:phoenix:HOST, or for a server http://HOST:PORT.");
    }
    Iterable<Driver> drivers =
        Iterables.concat(DriverManager.drivers().toList(), ServiceLoader.load(Driver.class));
    try {
      for (Driver driver : drivers) {
        if (driver.acceptsURL(url)) {
          return new DriverSource(shared(driver), url);
        }
      }
    } catch (SQLException e) {
      throw new BraidException(
          "The driver for "
              + scheme.group()
              + " refuses the URL (SQLSTATE "
              + e.getSQLState()
              + "). Check its form.");
    }
    throw new BraidException(
        "No JDBC driver accepts this " + scheme.group() + " URL. " + remedy(url));
  }

  /**
   * Each instance of Phoenix's driver has a cluster connection and a table cache of its own, and
   * Phoenix itself uses the one in this field. With another, CREATE CDC misnames its stream.
   */
  private static Driver shared(Driver driver) {
    try {
      return driver.getClass().getField("INSTANCE").get(null) instanceof Driver instance
          ? instance
          : driver;
    } catch (ReflectiveOperationException none) {
      return driver;
    }
  }

  private static String remedy(String url) {
    if (url.startsWith("jdbc:phoenix")) {
      return "Put Phoenix's client jar, phoenix-client-embedded, on the class path.";
    }
    return url.startsWith("jdbc:braid")
        ? "Put dev.braid:braid-engine-embedded on the class path."
        : "Braid reads jdbc:braid: and jdbc:phoenix: URLs.";
  }

  @Override
  public Connection getConnection() throws SQLException {
    return connect(new Properties());
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    Properties login = new Properties();
    login.setProperty("user", user);
    login.setProperty("password", password);
    return connect(login);
  }

  /** Hadoop finds its classes and hbase-site.xml through the context class loader. */
  private Connection connect(Properties properties) throws SQLException {
    Thread thread = Thread.currentThread();
    ClassLoader callers = thread.getContextClassLoader();
    thread.setContextClassLoader(driver.getClass().getClassLoader());
    try {
      return driver.connect(url, properties);
    } finally {
      thread.setContextClassLoader(callers);
    }
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return null;
  }

  @Override
  public void setLogWriter(PrintWriter out) throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public int getLoginTimeout() {
    return 0;
  }

  @Override
  public void setLoginTimeout(int seconds) throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    return driver.getParentLogger();
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    if (!isWrapperFor(type)) {
      throw new SQLException("This data source is not a " + type.getName() + ".");
    }
    return type.cast(this);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }
}
