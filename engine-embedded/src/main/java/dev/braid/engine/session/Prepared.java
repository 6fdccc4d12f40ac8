package dev.braid.engine.session;

import dev.braid.core.type.DataType;
import dev.braid.engine.error.Cancellation;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A parsed statement, which can be run many times and follows schema changes. It holds nothing that
 * needs closing.
 *
 * <p>A parameter's value is null or has one of {@link DataType}'s Java forms. It is converted to
 * the type that its place in the statement asks for.
 */
public interface Prepared {
  int parameterCount();

  /** Whether it gives {@link Rows}, known without running it. */
  boolean isQuery();

  /** Whether running it changes nothing. A statement may give rows and still change something. */
  boolean isReadOnly();

  /** Whether its changes wait for the transaction's commit, as those of DDL do not. */
  boolean isTransactional();

  /** The type that each parameter's place asks for, or null where any type will do. */
  List<@Nullable DataType> parameterTypes() throws SQLException;

  /** The columns that it would give now; none if it is not a query. */
  List<ResultColumn> columns() throws SQLException;

  /** Runs it. If it fails, it has changed nothing. The array is not kept. */
  Result execute(@Nullable Object[] parameters, Cancellation cancellation) throws SQLException;

  /** Runs it with no time limit. Only closing the session stops it. */
  default Result execute(@Nullable Object... parameters) throws SQLException {
    return execute(parameters, new Cancellation());
  }

  /**
   * Runs it once for each array of parameters, as one statement: in auto-commit it is one commit,
   * and if any run fails, none has changed anything. A query is refused, and so is DDL that makes
   * up a secret. DDL takes effect run by run.
   *
   * @return each run's update count
   */
  long[] executeBatch(List<@Nullable Object[]> batch, Cancellation cancellation)
      throws SQLException;

  /** Runs a batch with no time limit. */
  default long[] executeBatch(List<@Nullable Object[]> batch) throws SQLException {
    return executeBatch(batch, new Cancellation());
  }
}
