package dev.braid.engine.statement;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.braid.core.schema.Spelling;
import dev.braid.core.type.DataType;
import dev.braid.core.type.SqlType;
import dev.braid.engine.access.TableSource;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.expression.Binder;
import dev.braid.engine.expression.Evaluator;
import dev.braid.engine.expression.Names;
import dev.braid.engine.names.Heading;
import dev.braid.engine.query.Context;
import dev.braid.engine.row.TableRow;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.syntax.ExprText;
import dev.braid.engine.syntax.Stmt;
import dev.braid.engine.table.ColumnDefinition;
import dev.braid.engine.table.Table;
import dev.braid.engine.value.Conversions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns written columns into the definitions that the catalog takes. */
final class ColumnSpecs {
  private final String defaultFamily;
  private final List<Stmt.KeyPart> key;
  private final Context context;
  private final @Nullable TableSource table;

  private ColumnSpecs(
      Map<String, String> properties,
      List<Stmt.KeyPart> key,
      @Nullable TableSource table,
      Context context) {
    this.defaultFamily = Heading.defaultFamily(properties);
    this.key = key;
    this.table = table;
    this.context = context;
  }

  static List<ColumnDefinition> ofNewTable(
      Stmt.CreateTable create, Map<String, String> properties, Context context) {
    return new ColumnSpecs(properties, create.key(), null, context).definitions(create.columns());
  }

  static List<ColumnDefinition> added(Stmt.AddColumns add, Context context) {
    TableSource table = context.table(add.table());
    return new ColumnSpecs(table.table().properties().all(), List.of(), table, context)
        .definitions(add.columns());
  }

  private List<ColumnDefinition> definitions(List<Stmt.ColumnSpec> specs) {
    List<ColumnDefinition> columns = new ArrayList<>();
    Set<List<String>> names = new HashSet<>();
    for (Stmt.ColumnSpec spec : specs) {
      ColumnDefinition column = definition(spec);
      if (!names.add(List.of(column.family(), column.name()))) {
        throw ErrorCode.DUPLICATE_COLUMN.at(
            spec.name().at(), "Column " + spec.name() + " is defined twice.");
      }
      columns.add(column);
    }
    for (int place = 0; place < key.size(); place++) {
      requireKeyColumn(key, place, columns);
    }
    return columns;
  }

  private ColumnDefinition definition(Stmt.ColumnSpec spec) {
    String name = spec.name().name();
    String family =
        spec.name().qualifier().isEmpty() ? defaultFamily : spec.name().qualifier().get(0);
    int place =
        spec.name().qualifier().isEmpty()
            ? Iterables.indexOf(key, part -> part.column().equals(name))
            : -1;
    if (place >= 0 && spec.type().base() == SqlType.JSON) {
      throw ErrorCode.BAD_PRIMARY_KEY.at(
          spec.name().at(), "A JSON column cannot be in the primary key. Use VARCHAR.");
    }
    requirePlaceable(spec, place);
    return new ColumnDefinition(
        defaultFamily.equals(family) ? "" : family,
        name,
        spec.type(),
        place,
        place >= 0 && key.get(place).descending(),
        spec.notNull(),
        spec.defaultValue() == null ? null : defaultValue(spec.defaultValue(), spec.type()),
        spec.using() == null ? null : formula(spec.using(), spec.type(), requireNonNull(table)));
  }

  private ColumnDefinition.Formula formula(Expr using, DataType type, TableSource source) {
    Evaluator value =
        context.rows(source.heading(), ErrorCode.MISPLACED_AGGREGATE).bind(using, type).evaluator();
    Table known = source.table();
    return (row, written) ->
        Conversions.convert(
            value.evaluate(
                source.tuple(
                    new TableRow(
                        known.keys().encode(row.keyValues()), written, row.in(known.schema())))),
            type,
            using.at());
  }

  /** Phoenix cannot tell where a VARBINARY ends, nor an array inside a key. */
  private void requirePlaceable(Stmt.ColumnSpec spec, int place) {
    DataType type = spec.type();
    boolean binary = type.base() == SqlType.VARBINARY;
    if (binary && type.array()) {
      throw ErrorCode.BINARY_ARRAY.at(
          spec.name().at(), "An array cannot hold VARBINARY. Use BINARY(n) ARRAY.");
    } else if ((binary || type.array()) && place >= 0 && place < key.size() - 1) {
      throw ErrorCode.OPEN_ENDED_KEY.at(
          spec.name().at(),
          type
              + " can only be the last column of a key. Move it there, or for bytes use VARBINARY_ENCODED.");
    } else if (binary && place >= 0 && key.get(place).descending()) {
      throw ErrorCode.DESCENDING_BINARY.at(
          spec.name().at(), "A VARBINARY key column cannot be DESC. Use VARBINARY_ENCODED.");
    }
  }

  private @Nullable Object defaultValue(Expr expression, DataType type) {
    Binder constants = context.constants();
    Names timeless =
        (part, binder) -> {
          if (part instanceof Expr.Reference
              || (part instanceof Expr.Call call && call.arguments().isEmpty())) {
            throw ErrorCode.BAD_DEFAULT.at(
                part.at(),
                "A DEFAULT must be the same for every row, so it cannot use "
                    + ExprText.of(part)
                    + ".");
          }
          return constants.names().resolve(part, binder);
        };
    return Conversions.convert(
        new Binder(timeless, context.inputs()).value(expression, type), type, expression.at());
  }

  private static void requireKeyColumn(
      List<Stmt.KeyPart> key, int place, List<ColumnDefinition> columns) {
    Stmt.KeyPart part = key.get(place);
    List<ColumnDefinition> named =
        columns.stream().filter(column -> column.name().equals(part.column())).toList();
    if (named.isEmpty()) {
      throw ErrorCode.COLUMN_UNDEFINED.at(
          part.at(),
          "The primary key names "
              + part.column()
              + ", which is no column."
              + Spelling.advice(part.column(), Lists.transform(columns, ColumnDefinition::name)));
    } else if (named.stream().allMatch(column -> column.keyPosition() < 0)) {
      throw ErrorCode.KEY_IN_FAMILY.at(
          part.at(), "Key column " + part.column() + " cannot be in a family.");
    } else if (named.stream().noneMatch(column -> column.keyPosition() == place)) {
      throw ErrorCode.BAD_PRIMARY_KEY.at(
          part.at(), "The primary key names " + part.column() + " twice.");
    }
  }
}
