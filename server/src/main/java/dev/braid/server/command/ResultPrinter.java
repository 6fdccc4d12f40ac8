package dev.braid.server.command;

import dev.braid.core.type.DataType;
import dev.braid.core.type.SqlType;
import dev.braid.server.text.Printable;
import dev.braid.server.text.TextTable;
import dev.braid.server.text.TextTable.Heading;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Prints a query's rows as it reads them, from the engine or from Phoenix. */
final class ResultPrinter {
  private final ResultSet rows;
  private final StandardOutput out;
  private final List<String> labels = new ArrayList<>();
  private final List<DataType> types = new ArrayList<>();

  ResultPrinter(ResultSet rows, StandardOutput out) throws SQLException {
    this.rows = rows;
    this.out = out;
    ResultSetMetaData columns = rows.getMetaData();
    for (int column = 1; column <= columns.getColumnCount(); column++) {
      labels.add(columns.getColumnLabel(column));
      types.add(typeNamed(columns.getColumnTypeName(column)));
    }
  }

  void printTable() throws SQLException {
    List<Heading> headings = new ArrayList<>();
    for (int i = 0; i < labels.size(); i++) {
      headings.add(
          new Heading(labels.get(i), Number.class.isAssignableFrom(types.get(i).javaClass())));
    }
    TextTable table = new TextTable(headings, out::line);
    long count = 0;
    for (; rows.next(); count++) {
      List<String> texts = new ArrayList<>();
      for (int i = 0; i < types.size(); i++) {
        Object value = value(i);
        texts.add(value == null ? "NULL" : types.get(i).format(value));
      }
      table.add(texts);
    }
    table.flush();
    out.line("(" + Printable.count(count, "row") + ")");
  }

  void printJson() throws SQLException {
    List<String> names = distinctLabels();
    @Nullable Object[] values = new Object[types.size()];
    while (rows.next()) {
      for (int i = 0; i < values.length; i++) {
        values[i] = value(i);
      }
      out.jsonLine(
          json -> {
            json.writeStartObject();
            for (int i = 0; i < values.length; i++) {
              types.get(i).writeJson(values[i], json.writeName(names.get(i)));
            }
            json.writeEndObject();
          });
    }
  }

  /** A JSON reader keeps one value of a name, so a label that repeats is numbered. */
  private List<String> distinctLabels() {
    Set<String> names = new LinkedHashSet<>();
    for (String label : labels) {
      String name = label;
      for (int number = 2;
          names.contains(name) || (!name.equals(label) && labels.contains(name));
          number++) {
        name = label + "_" + number;
      }
      names.add(name);
    }
    return List.copyOf(names);
  }

  private @Nullable Object value(int index) throws SQLException {
    DataType type = types.get(index);
    Object value =
        type.javaClass() == String.class ? rows.getString(index + 1) : rows.getObject(index + 1);
    if (value instanceof java.sql.Array array) {
      return type.coerce(array.getArray());
    }
    return type.javaClass().isInstance(value) ? value : type.coerce(value);
  }

  /** A type that only Phoenix has, such as BSON, is shown as its driver's text. */
  private static DataType typeNamed(@Nullable String name) {
    try {
      return DataType.parse(String.valueOf(name));
    } catch (IllegalArgumentException e) {
      return DataType.of(SqlType.VARCHAR);
    }
  }
}
