package dev.braid.core.sql;

import static java.util.Objects.requireNonNull;

import dev.braid.core.BraidException;
import dev.braid.core.Scope;
import dev.braid.core.SourceSettings;
import dev.braid.core.UnknownStreamException;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.jdbc.DriverSource;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.schema.TableName;
import dev.braid.core.source.ChangeSource;
import dev.braid.core.source.Feed;
import dev.braid.core.sql.cdc.Dialect;
import dev.braid.core.sql.cdc.Queries;
import dev.braid.core.sql.cdc.StreamName;
import dev.braid.core.sql.engine.EngineDialect;
import dev.braid.core.sql.phoenix.PhoenixDialect;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javax.sql.DataSource;

/**
 * Reads changes by polling through JDBC. Nothing is asked of the database until the first call, and
 * no pooled connection is held between calls.
 */
public final class SqlSource implements ChangeSource {
  private final Queries queries;
  private final SourceSettings settings;
  private final CheckpointStore checkpoints;
  private final Anchor anchor;

  private SqlSource(DataSource dataSource, SourceSettings settings) {
    this.queries = new Queries(dataSource);
    this.settings = settings;
    this.anchor = new Anchor(dataSource);
    this.checkpoints = CheckpointStore.jdbc(dataSource);
  }

  /** Reads through connections of Phoenix or of Braid's engine. The caller keeps the pool. */
  public static ChangeSource of(DataSource dataSource, SourceSettings settings) {
    return new SqlSource(requireNonNull(dataSource), requireNonNull(settings));
  }

  /**
   * Reads through the driver that accepts a URL, from the thread's context class loader or Braid's.
   *
   * @throws BraidException if there is no such driver
   */
  public static ChangeSource connect(String jdbcUrl, SourceSettings settings) {
    return of(DriverSource.of(jdbcUrl), settings);
  }

  @Override
  public Feed open(TableName name, Set<Scope> scopes) throws SQLException {
    return queries.run(
        sql -> {
          Dialect dialect = dialect(sql);
          List<StreamName> streams = dialect.streams(sql);
          for (StreamName stream : streams) {
            if (stream.cdc().equals(name)) {
              return dialect.open(sql, stream, scopes);
            }
          }
          throw unknown(sql, name, streams);
        });
  }

  private static UnknownStreamException unknown(Sql sql, TableName name, List<StreamName> streams)
      throws SQLException {
    for (StreamName stream : streams) {
      if (stream.table().equals(name)) {
        return UnknownStreamException.table(name, stream.cdc());
      }
    }
    // The arguments are patterns, so they may match other names too.
    try (ResultSet tables =
        sql.connection()
            .getMetaData()
            .getTables(null, null, name.name(), new String[] {"TABLE", "CDC"})) {
      while (tables.next()) {
        if (name.equals(
            new TableName(
                Objects.toString(tables.getString("TABLE_SCHEM"), ""),
                tables.getString("TABLE_NAME")))) {
          return tables.getString("TABLE_TYPE").equals("TABLE")
              ? UnknownStreamException.table(name, null)
              : UnknownStreamException.unlisted(name);
        }
      }
    }
    return UnknownStreamException.among(name, names(streams));
  }

  @Override
  public List<TableName> streams() throws SQLException {
    return names(queries.run(sql -> dialect(sql).streams(sql)));
  }

  private static List<TableName> names(List<StreamName> streams) {
    return streams.stream()
        .map(StreamName::cdc)
        .sorted(Comparator.comparing(TableName::toString))
        .toList();
  }

  private Dialect dialect(Sql sql) throws SQLException {
    if (sql.isEngine()) {
      anchor.holdIfNeeded(sql.connection());
      return new EngineDialect(queries);
    }
    if (sql.isPhoenix()) {
      return new PhoenixDialect(queries, settings);
    }
    throw new BraidException(
        "Braid reads changes from Apache Phoenix and from its own engine, but this database is "
            + sql.product()
            + ". Connect to a jdbc:phoenix: or jdbc:braid: URL.");
  }

  @Override
  public CheckpointStore checkpoints() {
    return checkpoints;
  }

  @Override
  public void close() {
    anchor.close();
  }
}
