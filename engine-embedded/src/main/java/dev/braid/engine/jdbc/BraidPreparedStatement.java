package dev.braid.engine.jdbc;

import com.google.common.primitives.Ints;
import dev.braid.core.type.ValueException;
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
final class BraidPreparedStatement extends BraidStatement implements TypedSetters {
  private static final Object UNBOUND = new Object();

  private final Prepared statement;
  private final @Nullable Object[] values;
  private List<@Nullable Object[]> batch = new ArrayList<>();

  BraidPreparedStatement(BraidConnection connection, Prepared statement) {
    super(connection);
    this.statement = statement;
    this.values = new Object[statement.parameterCount()];
    clearParameters();
  }

  @Override
  String accept(String sql) throws SQLException {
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
  public void clearParameters() {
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
    return run(statement, bound());
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    return query(statement, bound());
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    return update(statement, bound());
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
  public void clearBatch() {
    batch = new ArrayList<>();
  }

  /** The batch is one statement, so after a failure no row of it has a count. */
  @Override
  public long[] executeLargeBatch() throws SQLException {
    begin();
    try {
      connection.checkWritable();
      return statement.executeBatch(batch);
    } catch (SQLException e) {
      throw Failures.batch(Failures.typed(e), new long[0]);
    } finally {
      clearBatch();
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
