package dev.braid.core.sql;

import dev.braid.core.BraidException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a file database open while it is polled. The engine closes with its last connection, so
 * with no pool every poll would open it again.
 */
final class Anchor implements AutoCloseable {
  private final DataSource dataSource;
  private @Nullable Connection held;
  private boolean closed;

  Anchor(DataSource dataSource) {
    this.dataSource = dataSource;
  }

  /**
   * Takes a connection of the data source. One from a pool is a wrapper, and is left to the pool.
   */
  synchronized void holdIfNeeded(Connection sample) throws SQLException {
    boolean unpooledFile =
        sample.unwrap(Connection.class) == sample
            && sample
                .getMetaData()
                .getURL()
                .toLowerCase(Locale.ROOT)
                .startsWith("jdbc:braid:file:");
    if (unpooledFile && held == null && !closed) {
      held = dataSource.getConnection();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    try {
      if (held != null) {
        held.close();
      }
    } catch (SQLException e) {
      throw new BraidException("The database could not be closed: " + e.getMessage(), e);
    }
  }
}
