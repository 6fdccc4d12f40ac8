package dev.braid.engine.jdbc;

import com.google.common.primitives.Ints;
import dev.braid.core.type.ValueException;
import dev.braid.engine.error.Cancellation;
import dev.braid.engine.jdbc.contract.Failures;
import dev.braid.engine.jdbc.metadata.ParameterFacts;
import dev.braid.engine.jdbc.result.ColumnFacts;
import dev.braid.engine.jdbc.result.JdbcValues;
import dev.braid.engine.session.Prepared;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A parsed statement with its bound values and its batch. */
final class BraidPreparedStatement extends BraidStatement implements StreamSetters {
  private static final Object UNBOUND = new Object();

  private final Prepared statement;
  private final @Nullable Object[] values;
  private List<@Nullable Object[]> batch = new ArrayList<>();

  BraidPreparedStatement(BraidConnection connection, Prepared statement) {
    super(connection, true);
    this.statement = statement;
    this.values = new Object[statement.parameterCount()];
    Arrays.fill(values, UNBOUND);
  }

  @Override
  void accept(String sql) throws SQLException {
    throw Failures.of(
        "HY000", "A prepared statement runs only its own SQL. Call the method with no argument.");
  }

  @Override
  public void setObject(int parameter, @Nullable Object value) throws SQLException {
    checkOpen();
    try {
      values[Failures.index("parameter", parameter, values.length)] = JdbcValues.bind(value);
    } catch (ValueException e) {
      throw Failures.at("Parameter " + parameter, e);
    }
  }

  @Override
  public void clearParameters() throws SQLException {
    checkOpen();
    Arrays.fill(values, UNBOUND);
  }

  private @Nullable Object[] bound() throws SQLException {
    for (int i = 0; i < values.length; i++) {
      if (values[i] == UNBOUND) {
        throw Failures.of(
            "07001", "Parameter " + (i + 1) + " has no value. Set it, with setNull for NULL.");
      }
    }
    return values;
  }

  @Override
  public boolean execute() throws SQLException {
    Cancellation run = begin();
    return run(statement, bound(), run);
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    Cancellation run = begin();
    return query(statement, bound(), run);
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    Cancellation run = begin();
    return update(statement, bound(), run);
  }

  @Override
  public int executeUpdate() throws SQLException {
    return Ints.saturatedCast(executeLargeUpdate());
  }

  @Override
  public void addBatch() throws SQLException {
    checkOpen();
    batch.add(bound().clone());
  }

  @Override
  public void clearBatch() throws SQLException {
    checkOpen();
    batch = new ArrayList<>();
  }

  /** The batch is one statement, so after a failure no row of it has a count. */
  @Override
  public long[] executeLargeBatch() throws SQLException {
    Cancellation run = begin();
    try {
      connection.beginWrite(statement);
      return statement.executeBatch(batch, run);
    } catch (SQLException e) {
      throw Failures.batch(Failures.typed(e), new long[0]);
    } finally {
      batch = new ArrayList<>();
    }
  }

  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    checkOpen();
    return statement.isQuery() ? new ColumnFacts(Failures.call(statement::columns)) : null;
  }

  @Override
  public ParameterMetaData getParameterMetaData() throws SQLException {
    checkOpen();
    return new ParameterFacts(Failures.call(statement::parameterTypes));
  }
}
