package dev.braid.core.sql.phoenix;

import dev.braid.core.BraidException;
import dev.braid.core.Scope;
import dev.braid.core.SourceSettings;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.source.Feed;
import dev.braid.core.sql.cdc.Dialect;
import dev.braid.core.sql.cdc.Queries;
import dev.braid.core.sql.cdc.StreamName;
import dev.braid.core.sql.phoenix.survey.StreamNames;
import dev.braid.core.sql.phoenix.survey.Timing;
import dev.braid.core.sql.phoenix.table.Catalog;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
    List<StreamName> streams = new ArrayList<>();
    for (Map.Entry<String, String> stream :
        sql.list(
            "SELECT TABLE_NAME, STREAM_NAME FROM SYSTEM.CDC_STREAM_STATUS WHERE STREAM_STATUS IN ('ENABLED', 'ENABLING')",
            row -> Map.entry(row.getString(1), row.getString(2)))) {
      StreamNames.parse(sql, stream.getKey(), stream.getValue()).ifPresent(streams::add);
    }
    return streams;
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
