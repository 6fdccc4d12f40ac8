package dev.braid.engine.session;

import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query's rows, read as they are asked for, from the database as it was when the query ran. They
 * stay readable through commits. Reaching the end frees what they hold, as closing does.
 */
public non-sealed interface Rows extends Result, AutoCloseable {
  List<ResultColumn> columns();

  /** Moves to the next row, and says whether there is one. */
  boolean next() throws SQLException;

  /** A value of the current row, counting from 0, in the Java form of its column's type. */
  @Nullable Object get(int column);

  @Override
  void close();
}
