package dev.braid.engine.jdbc.result;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.schema.TableName;
import dev.braid.engine.jdbc.contract.Failures;
import dev.braid.engine.jdbc.contract.SelfWrapper;
import dev.braid.engine.session.ResultColumn;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;

/** Describes a result's columns. */
public final class ColumnFacts implements ResultSetMetaData, SelfWrapper {
  private final List<ResultColumn> columns;

  public ColumnFacts(List<ResultColumn> columns) {
    this.columns = columns;
  }

  @CanIgnoreReturnValue
  private ResultColumn at(int column) throws SQLException {
    return columns.get(Failures.index("column", column, columns.size()));
  }

  @Override
  public int getColumnCount() {
    return columns.size();
  }

  @Override
  public String getColumnLabel(int column) throws SQLException {
    return at(column).label();
  }

  @Override
  public String getColumnName(int column) throws SQLException {
    return at(column).name();
  }

  @Override
  public int getColumnType(int column) throws SQLException {
    return at(column).type().jdbcType();
  }

  @Override
  public String getColumnTypeName(int column) throws SQLException {
    return TypeFacts.name(at(column).type());
  }

  @Override
  public String getColumnClassName(int column) throws SQLException {
    return JdbcValues.defaultClass(at(column).type()).getName();
  }

  @Override
  public int getPrecision(int column) throws SQLException {
    return TypeFacts.precision(at(column).type());
  }

  @Override
  public int getScale(int column) throws SQLException {
    return TypeFacts.scale(at(column).type());
  }

  @Override
  public int getColumnDisplaySize(int column) throws SQLException {
    return TypeFacts.displaySize(at(column).type());
  }

  @Override
  public boolean isSigned(int column) throws SQLException {
    return TypeFacts.isSigned(at(column).type());
  }

  @Override
  public boolean isCaseSensitive(int column) throws SQLException {
    return TypeFacts.isText(at(column).type());
  }

  @Override
  public int isNullable(int column) throws SQLException {
    return at(column).nullable() ? columnNullable : columnNoNulls;
  }

  @Override
  public String getTableName(int column) throws SQLException {
    TableName table = at(column).table();
    return table == null ? "" : table.name();
  }

  @Override
  public String getSchemaName(int column) throws SQLException {
    TableName table = at(column).table();
    return table == null ? "" : table.schema();
  }

  @Override
  public String getCatalogName(int column) throws SQLException {
    at(column);
    return "";
  }

  @Override
  public boolean isAutoIncrement(int column) throws SQLException {
    at(column);
    return false;
  }

  @Override
  public boolean isSearchable(int column) throws SQLException {
    at(column);
    return true;
  }

  @Override
  public boolean isCurrency(int column) throws SQLException {
    at(column);
    return false;
  }

  @Override
  public boolean isReadOnly(int column) throws SQLException {
    at(column);
    return true;
  }

  @Override
  public boolean isWritable(int column) throws SQLException {
    at(column);
    return false;
  }

  @Override
  public boolean isDefinitelyWritable(int column) throws SQLException {
    at(column);
    return false;
  }
}
