package dev.braid.engine.system;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableName;
import dev.braid.core.type.DataType;
import dev.braid.engine.access.Access;
import dev.braid.engine.access.Demand;
import dev.braid.engine.access.Restriction;
import dev.braid.engine.access.Source;
import dev.braid.engine.access.Tuples;
import dev.braid.engine.database.Database;
import dev.braid.engine.expression.Tuple;
import dev.braid.engine.names.Field;
import dev.braid.engine.names.Heading;
import dev.braid.engine.syntax.Stmt;
import dev.braid.engine.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** A table of the SYSTEM schema. */
public final class SystemTable {
  public static final String SCHEMA = "SYSTEM";

  /** Makes a system table's rows, each with a value for every column. */
  interface Maker {
    /**
     * Makes at least the rows that a query wants.
     *
     * @param wanted whether a query can want rows that have this value in the column with this
     *     name; a maker asks before it does much work
     */
    List<@Nullable Object[]> rows(Database database, BiPredicate<String, String> wanted);
  }

  private final TableName name;
  private final List<Column> columns;
  private final int keyLength;
  private final Maker maker;

  /** The key is the first few columns, and orders the rows. */
  SystemTable(String name, int keyLength, String definition, Maker maker) {
    this.name = new TableName(SCHEMA, name);
    this.keyLength = keyLength;
    this.maker = maker;
    this.columns = columns(keyLength, definition);
  }

  /** Reads columns that are written as in CREATE TABLE. */
  public static List<Column> columns(int keyLength, String definition) {
    List<Column> columns = new ArrayList<>();
    for (String column : Splitter.on(',').trimResults().split(definition)) {
      int place = columns.size();
      int space = column.indexOf(' ');
      columns.add(
          new Column(
              place,
              "",
              column.substring(0, space),
              DataType.parse(column.substring(space + 1)),
              place < keyLength ? place : -1,
              false));
    }
    return columns;
  }

  public static List<SystemTable> all() {
    return ImmutableList.<SystemTable>builder()
        .add(CatalogTable.TABLE)
        .addAll(StreamTables.ALL)
        .build();
  }

  public static @Nullable SystemTable find(TableName name) {
    return name.schema().equals(SCHEMA)
        ? Iterables.find(all(), table -> table.name.equals(name), null)
        : null;
  }

  public TableName name() {
    return name;
  }

  public List<Column> columns() {
    return columns;
  }

  public Source source(Stmt.Target target, Database database) {
    Heading heading =
        new Heading(
            target,
            Map.of(),
            columns.stream()
                .map(column -> new Field("", column.name(), column.type(), true, Field.Role.COLUMN))
                .toList());
    return new Source() {
      @Override
      public Heading heading() {
        return heading;
      }

      @Override
      public Access access(Demand demand) {
        return new Access(
            "SYSTEM SCAN OVER " + name,
            0,
            0,
            () -> read(database, new Restriction(demand.where(), slot -> slot < keyLength)));
      }
    };
  }

  private Tuples read(Database database, Restriction restriction) {
    Map<String, @Nullable Set<@Nullable Object>> points = new HashMap<>();
    columns
        .subList(0, keyLength)
        .forEach(column -> points.put(column.name(), restriction.points(column.id())));
    BiPredicate<String, String> wanted =
        (column, value) -> {
          Set<@Nullable Object> listed = points.get(column);
          return listed == null || listed.contains(value);
        };
    return Tuples.of(
        maker.rows(database, wanted).stream()
            .sorted((a, b) -> Arrays.compare(a, 0, keyLength, b, 0, keyLength, Values.ORDER))
            .map(this::typed)
            .toList());
  }

  private Tuple typed(@Nullable Object[] row) {
    return slot -> columns.get(slot).type().coerce(row[slot]);
  }
}
