package dev.braid.core.sql.engine;

import dev.braid.core.Scope;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.schema.TableName;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.source.Feed;
import dev.braid.core.sql.cdc.Dialect;
import dev.braid.core.sql.cdc.Queries;
import dev.braid.core.sql.cdc.StreamName;
import dev.braid.core.time.Hlc;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Braid's engine. */
public final class EngineDialect implements Dialect {
  private final Queries queries;

  public EngineDialect(Queries queries) {
    this.queries = queries;
  }

  @Override
  public List<StreamName> streams(Sql sql) throws SQLException {
    List<StreamName> streams =
        sql.list(
            "SELECT STREAM_NAME, CDC_SCHEM, CDC_NAME, TABLE_SCHEM, TABLE_NAME, CREATED_TIMESTAMP FROM SYSTEM.CDC_STATE",
            row ->
                new StreamName(
                    row.getString(1), name(row, 2), name(row, 4), new Hlc(row.getLong(6))));
    // A change stream has no one table, and stands in for it itself.
    streams.addAll(
        sql.list(
            "SELECT IDENTITY, STREAM_SCHEM, STREAM_NAME, CREATED_TIMESTAMP FROM SYSTEM.CHANGE_STREAM",
            row ->
                new StreamName(
                    row.getString(1), name(row, 2), name(row, 2), new Hlc(row.getLong(4)))));
    return streams;
  }

  private static TableName name(ResultSet row, int first) throws SQLException {
    return new TableName(Objects.toString(row.getString(first), ""), row.getString(first + 1));
  }

  /** The shape that a stream's table has now. */
  public static TableSchema schema(Sql sql, StreamName stream) throws SQLException {
    return Shapes.read(sql, stream, Set.of()).history().latest();
  }

  @Override
  public Feed open(Sql sql, StreamName stream, Set<Scope> scopes) throws SQLException {
    return stream.cdc().equals(stream.table())
        ? new StreamFeed(sql, queries, stream, scopes)
        : new EngineFeed(queries, stream, scopes);
  }

  /** Ends a statement that alters a stream with a hold, or with null a release, and runs it. */
  static void hold(Sql sql, String alter, String holder, @Nullable Hlc after) throws SQLException {
    if (after == null) {
      sql.update(alter + " RELEASE ?", holder);
    } else {
      sql.update(alter + " HOLD ? AFTER ?", holder, after.value());
    }
  }
}
