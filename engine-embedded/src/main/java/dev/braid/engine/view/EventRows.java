package dev.braid.engine.view;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.MapMaker;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.schema.Cells;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.SchemaHistory;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.time.Hlc;
import dev.braid.core.type.DataType;
import dev.braid.engine.catalog.Coverage;
import dev.braid.engine.catalog.StreamingView;
import dev.braid.engine.error.Location;
import dev.braid.engine.expression.Tuple;
import dev.braid.engine.names.Field;
import dev.braid.engine.names.Heading;
import dev.braid.engine.syntax.Stmt;
import dev.braid.engine.table.Table;
import dev.braid.engine.value.Conversions;
import dev.braid.engine.value.Typing;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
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
  private final Hlc created;

  /** For each input, its place in the rows of a schema, or -1. */
  private final Map<TableSchema, int[]> places = new MapMaker().weakKeys().makeMap();

  EventRows(StreamingView view) {
    inputs = view.inputs();
    created = view.created();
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
  Tuple of(PackedEvent event, Coverage stream) {
    return slot ->
        switch (slot) {
          case 0 -> event.operation().name();
          case TIME -> event.timestamp().toInstant();
          case 2 -> event.table();
          case 3 -> event.origin().name();
          default -> value(event, stream, slot - FACTS.size());
        };
  }

  private @Nullable Object value(PackedEvent event, Coverage stream, int input) {
    int place = places.computeIfAbsent(event.schema(), schema -> locate(schema, stream))[input];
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

  /**
   * In each table an input is one column, by id: the one that had its name when the view was made,
   * or else the first to get it. One with another kind of values is not that input.
   */
  private int[] locate(TableSchema schema, Coverage stream) {
    SchemaHistory history = stream.tableOf(schema).history();
    Map<String, Column> byLabel = new HashMap<>();
    history.versions().stream()
        .dropWhile(version -> version.version() < history.at(created).version())
        .flatMap(version -> version.columns().stream())
        .forEach(column -> byLabel.putIfAbsent(column.label(), column));
    List<Integer> ids = Lists.transform(schema.columns(), Column::id);
    return inputs.stream()
        .mapToInt(
            input -> {
              Column own = byLabel.get(input.label());
              return own != null && Conversions.areAlike(own.type(), input.type())
                  ? ids.indexOf(own.id())
                  : -1;
            })
        .toArray();
  }
}
