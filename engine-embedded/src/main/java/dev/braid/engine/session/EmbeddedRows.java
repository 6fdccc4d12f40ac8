package dev.braid.engine.session;

import static java.util.Objects.requireNonNull;

import dev.braid.engine.access.Tuples;
import dev.braid.engine.error.Cancellation;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.expression.Tuple;
import dev.braid.engine.query.Memory;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query's result. It reads under its session's lock, so that no thread can close it mid-read. */
final class EmbeddedRows implements Rows {
  private final EmbeddedSession session;
  private final List<ResultColumn> columns;
  private final Cancellation cancellation;
  private @Nullable Tuples tuples;
  private @Nullable Tuple current;
  private boolean complete;

  EmbeddedRows(
      EmbeddedSession session,
      List<ResultColumn> columns,
      Tuples tuples,
      Cancellation cancellation) {
    this.cancellation = cancellation;
    this.session = session;
    this.columns = columns;
    this.tuples = tuples;
  }

  @Override
  public List<ResultColumn> columns() {
    return columns;
  }

  @Override
  public boolean next() throws SQLException {
    try {
      return session.call(cancellation, () -> Memory.withinHeap(this::advance));
    } catch (SQLException e) {
      close();
      throw e;
    }
  }

  /** A result that was cut short never passes for a complete one. */
  private boolean advance() {
    current = null;
    if (complete) {
      return false;
    } else if (tuples == null) {
      throw ErrorCode.RESULT_CLOSED.exception(
          "The result was closed, or has failed. Run the query again.");
    }
    try {
      current = tuples.next();
      complete = current == null;
      return !complete;
    } finally {
      if (current == null) {
        close();
      }
    }
  }

  @Override
  public @Nullable Object get(int column) {
    return requireNonNull(current, "There is no current row.").get(column);
  }

  @Override
  public void close() {
    synchronized (session) {
      if (tuples != null) {
        tuples.close();
        tuples = null;
        session.untrack(this);
      }
    }
  }
}
