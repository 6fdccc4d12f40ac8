package dev.braid.core.sql.cdc;

import dev.braid.core.Scope;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.source.Feed;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** How one kind of database shows its streams. */
public interface Dialect {
  /** The streams that can be read now, or soon. */
  List<StreamName> streams(Sql sql) throws SQLException;

  Feed open(Sql sql, StreamName stream, Set<Scope> scopes) throws SQLException;
}
