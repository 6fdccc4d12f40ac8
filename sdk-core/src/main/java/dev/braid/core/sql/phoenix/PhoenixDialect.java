package dev.braid.core.sql.phoenix;

import dev.braid.core.BraidException;
import dev.braid.core.Scope;
import dev.braid.core.SourceSettings;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.schema.TableName;
import dev.braid.core.source.Feed;
import dev.braid.core.sql.cdc.Dialect;
import dev.braid.core.sql.cdc.Queries;
import dev.braid.core.sql.cdc.StreamName;
import dev.braid.core.time.Hlc;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Apache Phoenix. */
public final class PhoenixDialect implements Dialect {
  private final Queries queries;
  private final SourceSettings settings;

  public PhoenixDialect(Queries queries, SourceSettings settings) {
    this.queries = queries;
    this.settings = settings;
  }

  @Override
  public List<StreamName> streams(Sql sql) throws SQLException {
    return sql.list(
        "SELECT TABLE_NAME, STREAM_NAME FROM SYSTEM.CDC_STREAM_STATUS WHERE STREAM_STATUS IN ('ENABLED', 'ENABLING')",
        row -> stream(row.getString(1), row.getString(2)));
  }

  /**
   * A CDC object lives in its table's schema, and only the stream's name tells what it is called.
   */
  private static StreamName stream(String table, String identity) {
    Matcher parts =
        Pattern.compile("phoenix/cdc/stream/" + Pattern.quote(table) + "/(.+)/(\\d+)/[^/]+")
            .matcher(identity);
    if (!parts.matches()) {
      throw new BraidException(
          "The stream name "
              + identity
              + " is not in the form that Phoenix 5.3 uses. Braid reads Phoenix 5.3.2.");
    }
    int dot = table.indexOf('.');
    String schema = table.substring(0, Math.max(dot, 0));
    return new StreamName(
        identity,
        new TableName(schema, parts.group(1)),
        new TableName(schema, table.substring(dot + 1)),
        Hlc.endOf(Long.parseLong(parts.group(2)) - 1));
  }

  @Override
  public Feed open(Sql sql, StreamName stream, Set<Scope> scopes) throws SQLException {
    Duration lookback =
        settings.maxLookback() != null ? settings.maxLookback() : clientLookback(sql.connection());
    return new PhoenixFeed(
        queries,
        stream,
        Timing.of(settings, lookback),
        new Catalog(stream, scopes, settings.serverZone()));
  }

  /**
   * Phoenix is not a dependency, and shows its client's hbase-site.xml through its own classes
   * only.
   */
  private static @Nullable Duration clientLookback(Connection connection) throws SQLException {
    Object seconds = connection.getClientInfo(Timing.LOOKBACK_PROPERTY);
    if (seconds == null) {
      try {
        Object phoenix = connection.unwrap(Connection.class);
        Object services = phoenix.getClass().getMethod("getQueryServices").invoke(phoenix);
        Object properties = services.getClass().getMethod("getProps").invoke(services);
        seconds =
            properties
                .getClass()
                .getMethod("get", String.class)
                .invoke(properties, Timing.LOOKBACK_PROPERTY);
      } catch (ReflectiveOperationException notPhoenixsOwnDriver) {
        return null;
      }
    }
    try {
      return seconds == null
          ? null
          : Duration.ofSeconds(Integer.parseInt(seconds.toString().strip()));
    } catch (NumberFormatException e) {
      throw new BraidException(
          Timing.LOOKBACK_PROPERTY
              + " is '"
              + seconds
              + "' in the Phoenix client's configuration. Make it a whole number of seconds.",
          e);
    }
  }
}
