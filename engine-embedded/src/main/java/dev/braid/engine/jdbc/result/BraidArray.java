package dev.braid.engine.jdbc.result;

import static java.util.Objects.requireNonNull;

import dev.braid.core.type.DataType;
import dev.braid.core.type.JavaForms;
import dev.braid.core.type.SqlType;
import dev.braid.core.type.ValueException;
import dev.braid.engine.jdbc.contract.Failures;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An array value. */
public final class BraidArray implements Array {
  private final DataType type;
  private final List<?> elements;
  private volatile boolean freed;

  BraidArray(DataType type, List<?> elements) {
    this.type = type;
    this.elements = elements;
  }

  public static BraidArray of(String elementType, Object[] elements) throws SQLException {
    try {
      DataType type = DataType.parse(elementType.toUpperCase(Locale.ROOT) + " ARRAY");
      return new BraidArray(type, (List<?>) requireNonNull(type.coerce(JdbcValues.bind(elements))));
    } catch (ValueException e) {
      throw Failures.at("An element of the array", e);
    } catch (IllegalArgumentException e) {
      throw Failures.of(
          "HY004",
          elementType + " is not a type. Use one of " + Arrays.toString(SqlType.values()) + ".");
    }
  }

  @Override
  public String getBaseTypeName() throws SQLException {
    checkUsable();
    return type.base().name();
  }

  @Override
  public int getBaseType() throws SQLException {
    checkUsable();
    return type.elementType().jdbcType();
  }

  @Override
  public Object getArray() throws SQLException {
    checkUsable();
    return JavaForms.converter(type, JdbcValues.defaultClass(type.elementType()).arrayType())
        .apply(elements);
  }

  @Override
  public Object getArray(long first, int count) throws SQLException {
    return new BraidArray(type, slice(first, count)).getArray();
  }

  @Override
  public ResultSet getResultSet() throws SQLException {
    return getResultSet(1, elements.size());
  }

  @Override
  public ResultSet getResultSet(long first, int count) throws SQLException {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (Object element : slice(first, count)) {
      rows.add(new Object[] {(int) first + rows.size(), element});
    }
    return ListedRows.resultSet(
        List.of(
            ListedRows.column("INDEX", DataType.of(SqlType.INTEGER)),
            ListedRows.column("VALUE", type.elementType())),
        rows);
  }

  private List<?> slice(long first, int count) throws SQLException {
    checkUsable();
    if (first < 1 || first > elements.size() + 1L || count < 0) {
      throw Failures.of("2202E", "The array has " + elements.size() + " elements, counted from 1.");
    }
    return elements.subList((int) first - 1, (int) Math.min(elements.size(), first - 1 + count));
  }

  @Override
  public Object getArray(Map<String, Class<?>> userTypes) throws SQLException {
    return getArray();
  }

  @Override
  public Object getArray(long first, int count, Map<String, Class<?>> userTypes)
      throws SQLException {
    return getArray(first, count);
  }

  @Override
  public ResultSet getResultSet(Map<String, Class<?>> userTypes) throws SQLException {
    return getResultSet();
  }

  @Override
  public ResultSet getResultSet(long first, int count, Map<String, Class<?>> userTypes)
      throws SQLException {
    return getResultSet(first, count);
  }

  @Override
  public void free() {
    freed = true;
  }

  private void checkUsable() throws SQLException {
    if (freed) {
      throw Failures.of("HY010", "The array was freed.");
    }
  }

  @Override
  public String toString() {
    return type.format(elements);
  }
}
