package dev.braid.engine.table;

import dev.braid.core.bytes.ByteSink;
import dev.braid.core.schema.Cells;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.SchemaHistory;
import dev.braid.core.schema.TableName;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.time.Hlc;
import dev.braid.core.type.ValueException;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.row.Image;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A table's columns: every version of its schema, and the rules of the newest.
 *
 * @param notNull the ids of the columns that were declared so
 * @param defaults a row whose cells are the defaults, and absent where there is none
 */
record Columns(SchemaHistory history, Set<Integer> notNull, Image defaults) {
  static Columns create(TableName table, List<ColumnDefinition> columns, Hlc created) {
    if (columns.stream().noneMatch(column -> column.keyPosition() >= 0)) {
      throw ErrorCode.PRIMARY_KEY_MISSING.exception(
          "The table " + table + " has no primary key. Declare one with PRIMARY KEY.");
    }
    TableSchema none = new TableSchema(table, 0, created, List.of());
    return next(
        List.of(), Set.of(), new Image(none, new byte[0], 0, 0), List.of(), columns, created);
  }

  /** The next version, without some columns and with others at its end. */
  Columns alter(List<Column> dropped, List<ColumnDefinition> added, Hlc since) {
    return next(history.versions(), notNull, defaults, dropped, added, since);
  }

  private static Columns next(
      List<TableSchema> versions,
      Set<Integer> notNull,
      Image defaults,
      List<Column> dropped,
      List<ColumnDefinition> added,
      Hlc since) {
    TableSchema old = defaults.schema();
    List<Column> columns = new ArrayList<>(old.columns());
    columns.removeAll(dropped);
    Limit.COLUMNS.check((long) columns.size() + added.size(), old.table());
    ByteSink cells = new ByteSink(64);
    defaults.in(new TableSchema(old.table(), old.version() + 1, since, columns)).writeTo(cells);
    Set<Integer> required = new TreeSet<>(notNull);
    int id =
        versions.stream()
            .flatMap(version -> version.columns().stream())
            .mapToInt(Column::id)
            .max()
            .orElse(-1);
    for (ColumnDefinition definition : added) {
      Column column =
          new Column(
              ++id,
              definition.family(),
              definition.name(),
              definition.type(),
              definition.keyPosition(),
              definition.descending());
      if (columns.stream().anyMatch(definition::names)) {
        throw ErrorCode.DUPLICATE_COLUMN.exception(
            "The table "
                + old.table()
                + " already has a column "
                + column.label()
                + ". Choose another name.");
      }
      columns.add(column);
      if (definition.notNull()) {
        required.add(id);
      }
      Object value = coerce(column, definition.defaultValue());
      if (value == null) {
        cells.put(Cells.ABSENT);
      } else {
        Cells.write(column.type(), value, cells);
      }
    }
    List<TableSchema> all = new ArrayList<>(versions);
    all.add(new TableSchema(old.table(), old.version() + 1, since, columns));
    SchemaHistory history = new SchemaHistory(all);
    return new Columns(history, required, Image.of(history.latest(), cells));
  }

  static @Nullable Object coerce(Column column, @Nullable Object value) {
    try {
      return column.type().coerce(value);
    } catch (ValueException e) {
      throw EngineException.of(e, "Column " + column.label());
    }
  }
}
