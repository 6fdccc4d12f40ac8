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
import dev.braid.engine.error.Location;
import dev.braid.engine.expression.Tuple;
import dev.braid.engine.query.Context;
import dev.braid.engine.syntax.Stmt;
import dev.braid.engine.syntax.StreamStmt;
import dev.braid.engine.system.SystemTable;
import dev.braid.engine.table.Table;
import java.util.ArrayList;
import java.util.List;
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
    if (makesSecret(statement)) {
      return NAME_AND_SECRET;
    }
    return statement instanceof StreamStmt.CreateChangefeed ? NAME : List.of();
  }

  /** Whether its row has a secret that nothing shows again. */
  public static boolean makesSecret(Stmt statement) {
    return statement instanceof StreamStmt.Create create
        && has(create.options(), "URL")
        && !has(create.options(), "SECRET");
  }

  private static boolean has(List<Stmt.Setting> options, String name) {
    return options.stream().anyMatch(option -> option.name().equalsIgnoreCase(name));
  }

  /** Gives the stream's name, and the secret if it made one up. */
  static Tuple run(StreamStmt.Create create, Context context) {
    List<Table> tables = tables(create.on(), context);
    WrittenOptions written = new WrittenOptions(create.options(), create.table().at());
    Map<String, String> given = written.values();
    boolean delivers = DELIVERS.stream().anyMatch(given::containsKey);
    for (String option : given.keySet()) {
      if (!delivers && !StreamOptions.NAMES.contains(option)) {
        throw ErrorCode.NOT_SUPPORTED.at(
            written.placeOf(option),
            "The option "
                + option
                + " is not supported on a stream with no URL or DELIVERY."
                + Spelling.advice(
                    option, ImmutableList.copyOf(Iterables.concat(StreamOptions.NAMES, DELIVERS))));
      }
    }
    StreamOptions options =
        StreamOptions.of(Maps.filterKeys(given, StreamOptions.NAMES::contains), written::placeOf);
    if (tables != null) {
      tables.forEach(
          table ->
              options
                  .key()
                  .forEach(column -> requireColumn(table, column, written.placeOf("KEY"))));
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
                          || option.equals(DeliveryProvider.COMPACTION)),
              written::placeOf);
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
    WrittenOptions written = new WrittenOptions(options, create.table().at());
    StreamDefinitions streams = context.database().streams();
    return Tuple.of(
        new Object[] {
          streams
              .createNumbered(
                  create.table().name().name(),
                  tables,
                  streams.declare(written.values(), written::placeOf))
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

  private static void requireColumn(Table table, String column, Location at) {
    if (StreamOptions.placeOf(column, table.schema()) < 0) {
      throw ErrorCode.COLUMN_UNDEFINED.at(
          at,
          "KEY names "
              + column
              + ", which is not one column of "
              + table.name()
              + "."
              + Spelling.advice(column, Lists.transform(table.schema().columns(), Column::label)));
    }
  }
}
