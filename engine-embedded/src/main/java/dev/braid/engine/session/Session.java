package dev.braid.engine.session;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/**
 * One client's conversation with a database. It starts with auto-commit on. Calls may come from any
 * thread, and run one at a time. Every failure is a {@link SQLException} with a SQLSTATE.
 */
public interface Session extends AutoCloseable {
  /** Parses one statement, which may end in a semicolon. Names are resolved when it is used. */
  Prepared prepare(String sql) throws SQLException;

  boolean autoCommit();

  /** Turning it on commits what is pending. */
  void autoCommit(boolean on) throws SQLException;

  /** Does nothing if no write is pending. */
  void commit() throws SQLException;

  void rollback() throws SQLException;

  /** Every table, CDC object, view and system table, ordered by schema and name. */
  List<Relation> relations() throws SQLException;

  /** Ends the session if a server takes longer over a reply. In process, no reply is waited for. */
  default void replyTimeLimit(Duration limit) {}

  /** Whether its connection to a server has ended, for good. */
  default boolean isLost() {
    return false;
  }

  /** Stops the statement in hand, rolls back what is pending and closes the open results. */
  @Override
  void close();
}
