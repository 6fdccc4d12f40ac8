package dev.braid.engine.statement;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.braid.core.delivery.DeliveryProvider;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.Spelling;
import dev.braid.core.schema.TableName;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.catalog.StreamOptions;
import dev.braid.engine.database.StreamDefinitions;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.expression.Tuple;
import dev.braid.engine.query.Context;
import dev.braid.engine.syntax.Stmt;
import dev.braid.engine.syntax.StreamStmt;
import dev.braid.engine.system.SystemTable;
import dev.braid.engine.table.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs CREATE CHANGE STREAM and CREATE CHANGEFEED. No option's value is in an error, as it may be a
 * secret.
 */
public final class StreamCreation {
  /** With one of these, the options that are not the stream's own are its delivery's. */
  private static final List<String> DELIVERS = List.of("URL", "DELIVERY", "BROKERS");

  private static final List<Column> NAME = SystemTable.columns(0, "NAME VARCHAR");
  private static final List<Column> NAME_AND_SECRET =
      SystemTable.columns(0, "NAME VARCHAR, SECRET VARCHAR");

  private StreamCreation() {}

  /**
   * The columns of the one row that a statement gives, if it makes up a name or a secret; otherwise
   * none.
   */
  public static List<Column> columns(Stmt statement) {
    if (statement instanceof StreamStmt.Create create
        && has(create.options(), "URL")
        && !has(create.options(), "SECRET")) {
      return NAME_AND_SECRET;
    }
    return statement instanceof StreamStmt.CreateChangefeed ? NAME : List.of();
  }

  private static boolean has(List<Stmt.Setting> options, String name) {
    return options.stream().anyMatch(option -> option.name().equalsIgnoreCase(name));
  }

  /** Gives the stream's name, and the secret if it made one up. */
  static Tuple run(StreamStmt.Create create, Context context) {
    List<Table> tables = tables(create.on(), context);
    boolean delivers = DELIVERS.stream().anyMatch(name -> has(create.options(), name));
    for (Stmt.Setting option : create.options()) {
      String name = option.name().toUpperCase(Locale.ROOT);
      if (!delivers && !StreamOptions.NAMES.contains(name)) {
        throw ErrorCode.NOT_SUPPORTED.at(
            option.at(),
            "The option "
                + name
                + " is not supported on a stream with no URL or DELIVERY."
                + Spelling.advice(
                    name, ImmutableList.copyOf(Iterables.concat(StreamOptions.NAMES, DELIVERS))));
      }
    }
    Map<String, String> given = byName(create.options());
    StreamOptions options = StreamOptions.of(Maps.filterKeys(given, StreamOptions.NAMES::contains));
    if (tables != null) {
      tables.forEach(table -> options.key().forEach(column -> requireColumn(table, column)));
    }
    TableName name = create.table().name();
    StreamDefinitions streams = context.database().streams();
    String secret = null;
    if (delivers) {
      DeliveryProvider.Declaration delivery =
          streams.declare(
              Maps.filterKeys(
                  given,
                  option ->
                      !StreamOptions.NAMES.contains(option)
                          || option.equals(DeliveryProvider.COMPACTION)));
      secret =
          streams.create(name, tables, options, delivery, create.ifNotExists())
              ? delivery.secret()
              : null;
    } else {
      streams.create(name, tables, options, create.ifNotExists());
    }
    return Tuple.of(new Object[] {name.toString(), secret});
  }

  /** Gives the name of the stream that it makes. */
  static Tuple run(StreamStmt.CreateChangefeed create, Context context) {
    List<Table> tables = tables(create.on(), context);
    List<Stmt.Setting> options = new ArrayList<>();
    options.add(new Stmt.Setting("DELIVERY", "changefeed", create.table().at()));
    options.add(new Stmt.Setting("INTO", create.sink(), create.table().at()));
    options.addAll(create.options());
    StreamDefinitions streams = context.database().streams();
    return Tuple.of(
        new Object[] {
          streams
              .createNumbered(
                  create.table().name().name(), tables, streams.declare(byName(options)))
              .toString()
        });
  }

  /** Null for all. */
  private static @Nullable List<Table> tables(List<Stmt.Target> named, Context context) {
    List<Table> tables =
        named.stream().map(table -> context.table(table).table()).distinct().toList();
    if (tables.stream().anyMatch(table -> table.name().equals(Capture.GROUPS))) {
      throw ErrorCode.NOT_SUPPORTED.exception(
          "A change stream on "
              + Capture.GROUPS
              + " is not supported, as its groups would feed on their own progress. Leave that table out.");
    }
    return tables.isEmpty() ? null : tables;
  }

  private static void requireColumn(Table table, String column) {
    if (StreamOptions.placeOf(column, table.schema()) < 0) {
      throw ErrorCode.COLUMN_UNDEFINED.exception(
          "KEY names "
              + column
              + ", which is not one column of "
              + table.name()
              + "."
              + Spelling.advice(column, Lists.transform(table.schema().columns(), Column::label)));
    }
  }

  static Map<String, String> byName(List<Stmt.Setting> options) {
    Map<String, String> given = new LinkedHashMap<>();
    for (Stmt.Setting option : options) {
      String name = option.name().toUpperCase(Locale.ROOT);
      if (given.put(name, option.value()) != null) {
        throw ErrorCode.INVALID_ARGUMENT.at(
            option.at(), "The option " + name + " is given twice. Remove one.");
      }
    }
    return given;
  }
}
