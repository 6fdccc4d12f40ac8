package dev.braid.core.source;

import dev.braid.core.BraidException;
import dev.braid.core.Scope;
import dev.braid.core.UnknownStreamException;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.schema.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/**
 * A database whose changes can be read. Calls block and may come from several threads. A {@link
 * BraidException} is final; any other failure is taken for an outage, and the call is tried again.
 */
public interface ChangeSource extends AutoCloseable {
  /**
   * Opens the stream that has this name now.
   *
   * @throws UnknownStreamException if there is none
   */
  Feed open(TableName stream, Set<Scope> scopes) throws SQLException;

  /** The names of all streams. */
  List<TableName> streams() throws SQLException;

  /** The store in this same database. */
  CheckpointStore checkpoints();

  @Override
  void close();
}
