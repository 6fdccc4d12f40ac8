package dev.braid.engine.jdbc;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The settings of a connection that have one possible value, and the overloads that name them. */
abstract class ConnectionDefaults extends ConnectionRefusals {
  @Override
  public Statement createStatement(int type, int concurrency) throws SQLException {
    checkCursor(type, concurrency);
    return createStatement();
  }

  @Override
  public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
    setHoldability(holdability);
    return createStatement(type, concurrency);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency)
      throws SQLException {
    checkCursor(type, concurrency);
    return prepareStatement(sql);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    setHoldability(holdability);
    return prepareStatement(sql, type, concurrency);
  }

  /** No column generates its values, so there are never keys to return. */
  @Override
  public PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
    return prepareStatement(sql);
  }

  private static void checkCursor(int type, int concurrency) throws SQLException {
    if (type != ResultSet.TYPE_FORWARD_ONLY || concurrency != ResultSet.CONCUR_READ_ONLY) {
      throw Failures.unsupported("scrollable or updatable results");
    }
  }

  @Override
  public void setHoldability(int holdability) throws SQLException {
    if (holdability != getHoldability()) {
      throw Failures.unsupported("closing results at commit");
    }
  }

  @Override
  public int getHoldability() {
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  /** JDBC lets a driver give a stricter level than the one asked for, and never a weaker one. */
  @Override
  public void setTransactionIsolation(int level) throws SQLException {
    if (level != TRANSACTION_READ_COMMITTED && level != TRANSACTION_READ_UNCOMMITTED) {
      throw Failures.unsupported("other isolation levels than READ COMMITTED");
    }
  }

  @Override
  public int getTransactionIsolation() {
    return TRANSACTION_READ_COMMITTED;
  }

  @Override
  public void setSchema(@Nullable String schema) throws SQLException {
    if (schema != null && !schema.isEmpty()) {
      throw Failures.unsupported("a default schema. Write names as schema.table");
    }
  }

  @Override
  public @Nullable String getSchema() {
    return null;
  }

  /** JDBC asks a driver with no catalogs to ignore this. */
  @Override
  public void setCatalog(@Nullable String catalog) {}

  @Override
  public @Nullable String getCatalog() {
    return null;
  }

  /** A connection in process has no network to wait for. */
  @Override
  public void setNetworkTimeout(Executor executor, int milliseconds) throws SQLException {
    Failures.checkNotNegative("timeout", milliseconds);
  }

  @Override
  public int getNetworkTimeout() {
    return 0;
  }

  @Override
  public String nativeSQL(String sql) {
    return sql;
  }

  @Override
  public @Nullable SQLWarning getWarnings() {
    return null;
  }

  @Override
  public void clearWarnings() {}

  @Override
  public Map<String, Class<?>> getTypeMap() {
    return new HashMap<>();
  }

  @Override
  public void setClientInfo(String name, @Nullable String value) throws SQLClientInfoException {
    throw new SQLClientInfoException("Braid keeps no client information.", "0A000", Map.of());
  }

  @Override
  public void setClientInfo(Properties properties) throws SQLClientInfoException {
    for (String name : properties.stringPropertyNames()) {
      setClientInfo(name, properties.getProperty(name));
    }
  }

  @Override
  public @Nullable String getClientInfo(String name) {
    return null;
  }

  @Override
  public Properties getClientInfo() {
    return new Properties();
  }
}
