package dev.braid.engine.jdbc.result;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import dev.braid.core.type.ValueException;
import dev.braid.engine.jdbc.contract.Failures;
import dev.braid.engine.jdbc.contract.SelfWrapper;
import dev.braid.engine.session.ResultColumn;
import dev.braid.engine.session.Rows;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cursor over rows that are read as it moves. */
public final class BraidResultSet extends TypedGetters implements SelfWrapper {
  /** Whoever made a result. */
  public interface Owner {
    /** Is told when the result's user closes it. */
    void resultClosed(BraidResultSet result) throws SQLException;
  }

  private enum Place {
    BEFORE_FIRST,
    ON_ROW,
    AFTER_LAST,
    CLOSED
  }

  private record Conversion(Class<?> target, UnaryOperator<Object> function) {}

  private final @Nullable Statement statement;
  private final Owner owner;
  private final Rows rows;
  private final List<ResultColumn> columns;
  private final long limit;

  /** Each column's last conversion, since callers read it the same way on every row. */
  private final @Nullable Conversion[] conversions;

  private final Map<String, Integer> numbers = new HashMap<>();
  private Place place = Place.BEFORE_FIRST;
  private long count;
  private int fetchSize;
  private boolean wasNull;
  private volatile boolean cancelled;

  /** It takes its row limit and its fetch size from its statement. */
  public BraidResultSet(Statement statement, Owner owner, Rows rows) throws SQLException {
    this(statement, owner, rows, statement.getLargeMaxRows());
    fetchSize = statement.getFetchSize();
  }

  BraidResultSet(Rows rows) {
    this(null, result -> {}, rows, 0);
  }

  /** A {@code maxRows} of 0 means no limit. */
  private BraidResultSet(@Nullable Statement statement, Owner owner, Rows rows, long maxRows) {
    this.statement = statement;
    this.owner = owner;
    this.rows = rows;
    this.columns = rows.columns();
    this.limit = maxRows == 0 ? Long.MAX_VALUE : maxRows;
    this.conversions = new Conversion[columns.size()];
  }

  /** A failure closes the result, so that it cannot be taken for the end of the rows. */
  @Override
  public boolean next() throws SQLException {
    checkOpen();
    try {
      if (cancelled) {
        throw Failures.of("57014", "The statement was cancelled.");
      } else if (place != Place.AFTER_LAST && count < limit && rows.next()) {
        count++;
        place = Place.ON_ROW;
        return true;
      }
    } catch (SQLException e) {
      release();
      throw Failures.typed(e);
    }
    rows.close();
    place = Place.AFTER_LAST;
    return false;
  }

  @Override
  @SuppressWarnings("unchecked") // Class.cast would refuse long.class.
  public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
    checkOpen();
    if (place != Place.ON_ROW) {
      throw Failures.of(
          "24000", "The result is not on a row. Read it only after next() gave true.");
    }
    Failures.checkGiven("class", type);
    int index = Failures.index("column", column, conversions.length);
    try {
      Object value = rows.get(index);
      wasNull = value == null;
      return value == null ? null : (T) conversion(index, type).apply(value);
    } catch (ValueException e) {
      throw Failures.at("Column " + columns.get(index).label(), e);
    }
  }

  private UnaryOperator<Object> conversion(int index, Class<?> target) {
    Conversion known = conversions[index];
    if (known == null || known.target != target) {
      known = new Conversion(target, JdbcValues.reader(columns.get(index).type(), target));
      conversions[index] = known;
    }
    return known.function;
  }

  @Override
  public boolean wasNull() throws SQLException {
    checkOpen();
    return wasNull;
  }

  /** The label as it is spelled wins over one that differs in case, and a label over a name. */
  @Override
  public int findColumn(String label) throws SQLException {
    checkOpen();
    Integer number = numbers.get(label);
    if (number == null) {
      number =
          Stream.<Predicate<ResultColumn>>of(
                  column -> column.label().equals(label),
                  column -> column.label().equalsIgnoreCase(label),
                  column -> column.name().equalsIgnoreCase(label))
              .map(match -> Iterables.indexOf(columns, match::test) + 1)
              .filter(found -> found > 0)
              .findFirst()
              .orElseThrow(
                  () ->
                      Failures.of(
                          "42703",
                          "The result has no column "
                              + label
                              + ". It has "
                              + columns.stream().map(ResultColumn::label).toList()
                              + "."));
      numbers.put(label, number);
    }
    return number;
  }

  @Override
  public ResultSetMetaData getMetaData() throws SQLException {
    checkOpen();
    return new ColumnFacts(columns);
  }

  @Override
  public int getRow() throws SQLException {
    checkOpen();
    return place == Place.ON_ROW ? Ints.saturatedCast(count) : 0;
  }

  @Override
  public boolean isFirst() throws SQLException {
    checkOpen();
    return getRow() == 1;
  }

  @Override
  public boolean isAfterLast() throws SQLException {
    checkOpen();
    return place == Place.AFTER_LAST && count > 0;
  }

  @Override
  public @Nullable Statement getStatement() throws SQLException {
    checkOpen();
    return statement;
  }

  @Override
  public int getFetchSize() throws SQLException {
    checkOpen();
    return fetchSize;
  }

  /** Rows are read one at a time, so the hint changes nothing. */
  @Override
  public void setFetchSize(int rows) throws SQLException {
    checkOpen();
    Failures.checkNotNegative("fetch size", rows);
    fetchSize = rows;
  }

  /** Makes the next move fail. Any thread may call this. */
  public void cancel() {
    cancelled = true;
  }

  /** Closes the result, but never its statement. */
  public void release() {
    place = Place.CLOSED;
    rows.close();
  }

  @Override
  public void close() throws SQLException {
    release();
    owner.resultClosed(this);
  }

  @Override
  public boolean isClosed() throws SQLException {
    return place == Place.CLOSED || (statement != null && statement.isClosed());
  }

  @Override
  void checkOpen() throws SQLException {
    if (isClosed()) {
      throw Failures.of("24000", "The result is closed.");
    }
  }
}
