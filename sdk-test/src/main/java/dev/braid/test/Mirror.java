package dev.braid.test;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.Scope;
import dev.braid.core.SourceSettings;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.schema.TableName;
import dev.braid.core.source.ChangeSource;
import dev.braid.core.sql.SqlSource;
import dev.braid.core.sql.cdc.Queries;
import dev.braid.core.sql.cdc.StreamName;
import dev.braid.core.sql.engine.EngineDialect;
import dev.braid.engine.database.Database;
import dev.braid.engine.jdbc.BraidDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.sql.DataSource;

/**
 * A second database that holds the engine's streams as Phoenix would: each CDC index and system
 * table is a plain table there. It catches up with the engine before every query.
 */
final class Mirror {
  private final DataSource engine;
  private final ChangeSource source;
  private final String url = newUrl();
  private final DataSource tables = new BraidDataSource(url);
  private final ClusterState cluster = new ClusterState();
  private final Map<TableName, MirroredStream> streams = new HashMap<>();
  private long queries;

  /** Runs a query on the mirror's tables. */
  interface Query {
    PreparedStatement run(Connection mirror, long now) throws SQLException;
  }

  Mirror(DataSource engine) {
    this.engine = engine;
    this.source = SqlSource.of(engine, SourceSettings.defaults());
    try (Sql sql = Sql.open(tables)) {
      SystemTables.create(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  static String newUrl() {
    return "jdbc:braid:mem:" + UUID.randomUUID();
  }

  ClusterState cluster() {
    return cluster;
  }

  synchronized ZoneId zone() {
    return cluster.zone;
  }

  synchronized long queries() {
    return queries;
  }

  /** Whether a name is that of a CDC object. */
  boolean isStream(TableName name) throws SQLException {
    return source.streams().contains(name);
  }

  /** The caller closes the statement's connection. */
  synchronized PreparedStatement query(Query query) throws SQLException {
    queries++;
    long now = catchUp();
    Connection connection = tables.getConnection();
    try {
      return query.run(connection, now);
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /**
   * Makes a change that applies to all that the engine does afterwards, and returns the servers'
   * time.
   */
  @CanIgnoreReturnValue
  synchronized long change(Runnable change) {
    try {
      catchUp();
      change.run();
      return catchUp();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  synchronized void during(Withheld withheld, Runnable work) {
    try {
      change(
          () -> {
            cluster.withheld = withheld;
            work.run();
          });
    } finally {
      cluster.withheld = null;
    }
  }

  synchronized void moveClock(Duration by) {
    Runnable move = () -> cluster.offset += by.toMillis();
    if (by.isNegative()) {
      move.run();
    } else {
      change(move);
    }
  }

  synchronized void compact(Duration lookback) {
    change(
        () ->
            streams.values().forEach(stream -> stream.expire(cluster.now() - lookback.toMillis())));
  }

  private long catchUp() throws SQLException {
    try (Sql sql = Sql.open(tables)) {
      for (Iterator<MirroredStream> all = streams.values().iterator(); all.hasNext(); ) {
        MirroredStream stream = all.next();
        if (!stream.follow(sql)) {
          all.remove();
        }
      }
      for (TableName name : cdcObjects()) {
        if (!streams.containsKey(name)) {
          MirroredStream stream =
              new MirroredStream(
                  engine, source.open(name, EnumSet.allOf(Scope.class)), cluster, sql);
          if (stream.follow(sql)) {
            streams.put(name, stream);
          }
        }
      }
    }
    return cluster.now();
  }

  /** Phoenix has no change streams, which are listed as their own tables. */
  private List<TableName> cdcObjects() throws SQLException {
    try (Sql sql = Sql.open(engine)) {
      return new EngineDialect(new Queries(engine))
          .streams(sql).stream()
              .filter(stream -> !stream.cdc().equals(stream.table()))
              .map(StreamName::cdc)
              .toList();
    }
  }

  void close() {
    Database.drop(url);
  }
}
