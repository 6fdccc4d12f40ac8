package dev.braid.engine.view;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.MapMaker;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.schema.Cells;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.type.DataType;
import dev.braid.engine.catalog.Table;
import dev.braid.engine.error.Location;
import dev.braid.engine.expression.Conversions;
import dev.braid.engine.expression.Tuple;
import dev.braid.engine.expression.Typing;
import dev.braid.engine.names.Field;
import dev.braid.engine.names.Heading;
import dev.braid.engine.syntax.Stmt;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Shows events as rows: what happened, and then the row's columns. For one thread at a time. */
final class EventRows {
  static final int TIME = 1;

  private static final List<Field> FACTS =
      List.of(
          fact("EVENT_TYPE", Typing.VARCHAR),
          fact("EVENT_TIME", Typing.TIMESTAMP),
          fact("EVENT_TABLE", Typing.VARCHAR),
          fact("EVENT_ORIGIN", Typing.VARCHAR));

  /** The family in which a column is found whose name is that of a fact. */
  private static final String ROW = "ROW";

  private final List<Column> inputs;

  /** For each input, its place in the rows of a schema, or -1. */
  private final Map<TableSchema, int[]> places = new MapMaker().weakKeys().makeMap();

  EventRows(List<Column> inputs) {
    this.inputs = inputs;
  }

  private static Field fact(String name, DataType type) {
    return new Field("", name, type, false, Field.Role.COLUMN);
  }

  /** The columns of some tables. Of several with one name, the oldest table's gives the type. */
  static List<Column> columnsOf(Collection<Table> tables) {
    Map<String, Column> byLabel = new LinkedHashMap<>();
    tables.stream()
        .filter(table -> !table.isDropped())
        .flatMap(table -> table.schema().columns().stream())
        .forEach(column -> byLabel.putIfAbsent(column.label(), column));
    return List.copyOf(byLabel.values());
  }

  Heading heading(Stmt.Target stream) {
    List<Field> fields = new ArrayList<>(FACTS);
    for (Column column : inputs) {
      boolean hidden =
          column.family().isEmpty()
              && FACTS.stream().anyMatch(fact -> fact.name().equals(column.name()));
      fields.add(
          new Field(
              hidden ? ROW : column.family(),
              column.name(),
              column.type(),
              true,
              Field.Role.COLUMN));
    }
    return new Heading(stream, Map.of(), fields);
  }

  /** The row is the one after the change, or for a delete the one before it. */
  Tuple of(PackedEvent event) {
    return slot ->
        switch (slot) {
          case 0 -> event.operation().name();
          case TIME -> event.timestamp().toInstant();
          case 2 -> event.table();
          case 3 -> event.origin().name();
          default -> value(event, slot - FACTS.size());
        };
  }

  private @Nullable Object value(PackedEvent event, int input) {
    int place = places.computeIfAbsent(event.schema(), this::locate)[input];
    if (place < 0) {
      return null;
    }
    ByteCursor cells = requireNonNull(event.isDelete() ? event.beforeCells() : event.afterCells());
    for (int i = 0; i < place; i++) {
      Cells.skip(cells);
    }
    DataType stored = event.schema().columns().get(place).type();
    DataType wanted = inputs.get(input).type();
    Object value = Cells.read(stored, cells);
    return stored.equals(wanted) ? value : Conversions.convert(value, wanted, Location.START);
  }

  private int[] locate(TableSchema schema) {
    List<String> labels = schema.columns().stream().map(Column::label).toList();
    return inputs.stream().mapToInt(input -> labels.indexOf(input.label())).toArray();
  }
}
