package dev.braid.core.checkpoint;

import dev.braid.core.jdbc.Sql;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Groups in a SQL table, with one row each. */
final class JdbcCheckpointStore implements CheckpointStore {
  private static final String CREATE =
      "CREATE TABLE IF NOT EXISTS BRAID_GROUPS (STREAM_NAME VARCHAR NOT NULL, GROUP_NAME VARCHAR NOT NULL,"
          + " REVISION VARCHAR, GROUP_STATE VARCHAR, CONSTRAINT BRAID_GROUPS_PK PRIMARY KEY (STREAM_NAME, GROUP_NAME))";
  private static final String ROW = " WHERE STREAM_NAME = ? AND GROUP_NAME = ?";
  private static final String COLUMNS =
      "BRAID_GROUPS (STREAM_NAME, GROUP_NAME, REVISION, GROUP_STATE)";

  /** The SQLSTATE of a missing table: Phoenix's and the engine's, and PostgreSQL's. */
  private static final Set<String> NO_TABLE = Set.of("42M03", "42P01");

  private final DataSource dataSource;
  private volatile boolean created;

  JdbcCheckpointStore(DataSource dataSource) {
    this.dataSource = dataSource;
  }

  @Override
  public @Nullable Entry load(Key key) throws SQLException {
    try (Sql sql = open()) {
      return load(sql, key);
    } catch (SQLException e) {
      // Somebody may have dropped the table.
      created = false;
      throw e;
    }
  }

  /** A row with no version is what Phoenix's upsert leaves when it finds the group dropped. */
  private static @Nullable Entry load(Sql sql, Key key) throws SQLException {
    return sql.first(
        "SELECT REVISION, GROUP_STATE FROM BRAID_GROUPS" + ROW + " AND REVISION IS NOT NULL",
        row -> new Entry(row.getString(1), row.getString(2)),
        key.stream(),
        key.group());
  }

  @Override
  public @Nullable Entry swap(Key key, @Nullable String expected, Entry next) throws SQLException {
    try (Sql sql = open()) {
      if (sql.isPhoenix() || sql.isEngine()) {
        upsert(sql, key, expected, next);
      } else if (expected == null) {
        sql.update(
            "INSERT INTO " + COLUMNS + " VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
            key.stream(),
            key.group(),
            next.version(),
            next.state());
      } else {
        sql.update(
            "UPDATE BRAID_GROUPS SET REVISION = ?, GROUP_STATE = ?" + ROW + " AND REVISION = ?",
            next.version(),
            next.state(),
            key.stream(),
            key.group(),
            expected);
      }
      return load(sql, key);
    }
  }

  private static void upsert(Sql sql, Key key, @Nullable String expected, Entry next)
      throws SQLException {
    String swap =
        " ON DUPLICATE KEY UPDATE GROUP_STATE = CASE WHEN %1$s THEN ? ELSE GROUP_STATE END,"
            + " REVISION = CASE WHEN %1$s THEN ? ELSE REVISION END";
    if (expected == null) {
      sql.update(
          "UPSERT INTO " + COLUMNS + " VALUES (?, ?, ?, ?)" + swap.formatted("REVISION IS NULL"),
          key.stream(),
          key.group(),
          next.version(),
          next.state(),
          next.state(),
          next.version());
    } else {
      sql.update(
          "UPSERT INTO BRAID_GROUPS (STREAM_NAME, GROUP_NAME) VALUES (?, ?)"
              + swap.formatted("REVISION = ?"),
          key.stream(),
          key.group(),
          expected,
          next.state(),
          expected,
          next.version());
    }
  }

  @Override
  public void delete(Key key) throws SQLException {
    try (Sql sql = open()) {
      sql.update("DELETE FROM BRAID_GROUPS" + ROW, key.stream(), key.group());
    }
  }

  /** Whoever only looks at a database must leave no table behind. */
  @Override
  public List<String> groups(String stream) throws SQLException {
    try (Sql sql = Sql.open(dataSource)) {
      List<String> names =
          sql.list(
              "SELECT GROUP_NAME FROM BRAID_GROUPS WHERE STREAM_NAME = ? AND REVISION IS NOT NULL",
              row -> row.getString(1),
              stream);
      created = true;
      return names.stream().sorted().toList();
    } catch (SQLException e) {
      if (NO_TABLE.contains(String.valueOf(e.getSQLState()))) {
        return List.of();
      }
      throw e;
    }
  }

  private Sql open() throws SQLException {
    if (!created) {
      createTable();
      created = true;
    }
    return Sql.open(dataSource);
  }

  /** Looks afterwards, since another instance may win the race, or the user may lack the right. */
  private void createTable() throws SQLException {
    try (Sql sql = Sql.open(dataSource)) {
      try {
        sql.update(CREATE);
      } catch (SQLException refused) {
        try {
          load(sql, new Key("-", "-"));
        } catch (SQLException missing) {
          refused.addSuppressed(missing);
          throw refused;
        }
      }
    }
  }
}
