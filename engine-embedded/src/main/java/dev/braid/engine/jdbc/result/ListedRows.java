package dev.braid.engine.jdbc.result;

import dev.braid.core.type.DataType;
import dev.braid.engine.session.ResultColumn;
import dev.braid.engine.session.Rows;
import java.sql.ResultSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that the driver makes itself, such as those of metadata. */
public final class ListedRows implements Rows {
  private final List<ResultColumn> columns;
  private final List<@Nullable Object[]> rows;
  private int position = -1;

  private ListedRows(List<ResultColumn> columns, List<@Nullable Object[]> rows) {
    this.columns = columns;
    this.rows = rows;
  }

  public static ResultSet resultSet(List<ResultColumn> columns, List<@Nullable Object[]> rows) {
    return new BraidResultSet(new ListedRows(columns, rows));
  }

  public static ResultColumn column(String name, DataType type) {
    return new ResultColumn(name, name, type, true, null);
  }

  @Override
  public List<ResultColumn> columns() {
    return columns;
  }

  @Override
  public boolean next() {
    return ++position < rows.size();
  }

  @Override
  public @Nullable Object get(int column) {
    return columns.get(column).type().coerce(rows.get(position)[column]);
  }

  @Override
  public void close() {}
}
