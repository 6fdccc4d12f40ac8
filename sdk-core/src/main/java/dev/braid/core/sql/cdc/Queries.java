package dev.braid.core.sql.cdc;

import dev.braid.core.BraidException;
import dev.braid.core.jdbc.Sql;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Borrows a connection for each piece of work, and tells refusals from outages by SQLSTATE. */
public final class Queries {
  /** The SQLSTATE of a statement that names a table which is not there. */
  public static final String TABLE_UNDEFINED = "42M03";

  /** Phoenix's SQLSTATE for a key of the change index that does not fit its table's any more. */
  private static final String KEY_MISFIT = "INT16";

  /** Not supported, bad data, not authorised, and syntax or access: asking again will not help. */
  private static final List<String> FINAL_CLASSES = List.of("0A", "22", "28", "42");

  /** Statements on one connection. */
  public interface Work<T extends @Nullable Object> {
    T on(Sql sql) throws SQLException;
  }

  private final DataSource dataSource;

  public Queries(DataSource dataSource) {
    this.dataSource = dataSource;
  }

  /**
   * Runs work that must not borrow another connection, since the pool may have only one.
   *
   * @throws BraidException if the database refuses for good
   * @throws SQLException on an outage
   */
  public <T extends @Nullable Object> T run(Work<T> work) throws SQLException {
    try (Sql sql = Sql.open(dataSource)) {
      return work.on(sql);
    } catch (SQLException e) {
      String state = e.getSQLState();
      if (state != null && FINAL_CLASSES.stream().anyMatch(state::startsWith)) {
        throw new BraidException(
            "The database refused a query for changes (SQLSTATE "
                + state
                + "): "
                + e.getMessage()
                + " Check that this user may read the stream, its table and the SYSTEM tables.",
            e);
      }
      throw e;
    }
  }

  /** As {@link #run}, for work on a stream's CDC object or table, which may have been dropped. */
  public <T extends @Nullable Object> T run(StreamName stream, Work<T> work) throws SQLException {
    return run(
        sql -> {
          try {
            return work.on(sql);
          } catch (SQLException e) {
            if (TABLE_UNDEFINED.equals(e.getSQLState())) {
              throw stream.replaced();
            }
            if (KEY_MISFIT.equals(e.getSQLState())) {
              throw new BraidException(
                  "Phoenix can no longer read "
                      + stream.cdc()
                      + ", as happens when a key column is added to a captured table."
                      + " Copy the rows to a new table, and capture that.",
                  e);
            }
            throw e;
          }
        });
  }
}
