package dev.braid.engine.statement;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.Spelling;
import dev.braid.core.time.Hlc;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.catalog.StreamOptions;
import dev.braid.engine.catalog.Table;
import dev.braid.engine.database.StreamDefinitions;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.expression.Typing;
import dev.braid.engine.group.StreamGroups;
import dev.braid.engine.query.Context;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.syntax.Stmt;
import dev.braid.engine.syntax.StreamStmt;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs the DDL of change streams, their groups and their views. */
final class StreamDefinition {
  private static final Set<String> DELIVERY_OPTIONS =
      Set.of("URL", "SECRET", "RETRY", "TIMEOUT", "DELIVERY", "BROKERS", "TOPIC", "FORMAT");

  private final Context context;
  private final Stmt.Target target;
  private final StreamDefinitions streams;

  StreamDefinition(Stmt.Target target, Context context) {
    this.context = context;
    this.target = target;
    this.streams = context.database().streams();
  }

  void run(StreamStmt statement) {
    if (statement instanceof StreamStmt.CaptureDatabase capture) {
      streams.captureDatabase(capture.on());
    } else if (statement instanceof StreamStmt.Create create) {
      create(create);
    } else if (statement instanceof StreamStmt.Drop drop) {
      streams.drop(target.name(), drop.ifExists());
    } else if (statement instanceof StreamStmt.Pause pause) {
      streams.pause(target.name(), pause.paused());
    } else if (statement instanceof StreamStmt.KeepChanges hold) {
      context
          .database()
          .changes(context.capture(target))
          .hold(
              (String) context.required(hold.holder(), Typing.VARCHAR),
              hold.after() == null
                  ? null
                  : new Hlc((Long) context.required(hold.after(), Typing.BIGINT)));
    } else if (statement instanceof StreamStmt.CreateGroup create) {
      groups().create(create.group(), create.ifNotExists());
    } else if (statement instanceof StreamStmt.DropGroup drop) {
      groups().drop(drop.group(), drop.ifExists());
    } else if (statement instanceof StreamStmt.Seek seek) {
      groups().seek(seek.group(), destination(seek.to()));
    } else if (statement instanceof StreamStmt.CreateView view) {
      streams.createView(
          target.name(),
          context.capture(requireNonNull(view.query().from())),
          view.query(),
          view.sql(),
          view.ifNotExists());
    } else {
      streams.dropView(target.name(), ((StreamStmt.DropView) statement).ifExists());
    }
  }

  private void create(StreamStmt.Create create) {
    List<Table> tables =
        create.on().stream().map(table -> context.table(table).table()).distinct().toList();
    StreamOptions options = options(create.options());
    for (Table table : tables) {
      if (table.name().equals(Capture.GROUPS)) {
        throw ErrorCode.NOT_SUPPORTED.exception(
            "A change stream on "
                + table.name()
                + " is not supported, as its groups would feed on their own progress. Leave that table out.");
      }
      options.key().forEach(column -> requireColumn(table, column));
    }
    streams.create(target.name(), tables.isEmpty() ? null : tables, options, create.ifNotExists());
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

  /** No value of an option that is refused is shown, as it may be a secret. */
  private static StreamOptions options(List<Stmt.Setting> settings) {
    Map<String, String> given = new LinkedHashMap<>();
    for (Stmt.Setting setting : settings) {
      String name = setting.name().toUpperCase(Locale.ROOT);
      if (DELIVERY_OPTIONS.contains(name)) {
        throw ErrorCode.NOT_SUPPORTED.at(
            setting.at(),
            "The option "
                + name
                + " is not supported: a stream delivers nothing by itself. Read it with the SDK, or through a server.");
      } else if (!StreamOptions.NAMES.contains(name)) {
        throw ErrorCode.NOT_SUPPORTED.at(
            setting.at(),
            "The option "
                + name
                + " is not supported."
                + Spelling.advice(name, StreamOptions.NAMES));
      } else if (given.put(name, setting.value()) != null) {
        throw ErrorCode.INVALID_ARGUMENT.at(
            setting.at(), "The option " + name + " is given twice. Remove one.");
      }
    }
    return StreamOptions.of(given);
  }

  private StreamGroups groups() {
    return new StreamGroups(context.database(), context.capture(target));
  }

  /** Null for the earliest. */
  private @Nullable Cursor destination(Expr to) {
    if (!(to instanceof Expr.Reference word)) {
      return Cursor.before((Instant) context.required(to, Typing.TIMESTAMP));
    }
    return switch (word.toString()) {
      case "EARLIEST" -> null;
      case "NOW" -> Cursor.after(context.database().resolved());
      default ->
          throw ErrorCode.SYNTAX.at(
              to.at(), "Write SEEK EARLIEST, SEEK NOW or SEEK '2025-01-15T09:30:00Z'.");
    };
  }
}
