package dev.braid.engine.statement;

import static java.util.Objects.requireNonNull;

import dev.braid.core.lineage.Cursor;
import dev.braid.core.time.Hlc;
import dev.braid.engine.database.StreamDefinitions;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.group.GroupDefinitions;
import dev.braid.engine.query.Context;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.syntax.Stmt;
import dev.braid.engine.syntax.StreamStmt;
import dev.braid.engine.value.Typing;
import org.jspecify.annotations.Nullable;

/** Runs the DDL of change streams, their groups and their views. */
final class StreamDdl {
  private final Context context;
  private final Stmt.Target target;
  private final StreamDefinitions streams;

  StreamDdl(Stmt.Target target, Context context) {
    this.context = context;
    this.target = target;
    this.streams = context.database().streams();
  }

  void run(StreamStmt statement) {
    if (statement instanceof StreamStmt.CaptureDatabase capture) {
      streams.captureDatabase(capture.on());
    } else if (statement instanceof StreamStmt.Drop drop) {
      streams.drop(target.name(), drop.ifExists());
    } else if (statement instanceof StreamStmt.Pause pause) {
      streams.pause(target.name(), pause.paused());
    } else if (statement instanceof StreamStmt.SetOptions set) {
      WrittenOptions written = new WrittenOptions(set.options(), target.at());
      streams.setOptions(target.name(), written.values(), written::placeOf);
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
      groups().seek(seek.group(), seek.afterLsn() ? afterLsn(seek.to()) : destination(seek.to()));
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

  private GroupDefinitions groups() {
    return new GroupDefinitions(context.database(), context.capture(target));
  }

  private Cursor afterLsn(Expr lsn) {
    return context
        .database()
        .changes(context.capture(target))
        .lsns()
        .cursorAfter((Long) context.required(lsn, Typing.BIGINT));
  }

  /** Null for the earliest. */
  private @Nullable Cursor destination(Expr to) {
    if (!(to instanceof Expr.Reference word)) {
      return Cursor.before(context.moment(to));
    }
    return switch (word.toString()) {
      case "EARLIEST" -> null;
      case "NOW" -> Cursor.after(context.database().resolved());
      default ->
          throw ErrorCode.SYNTAX.at(
              to.at(),
              "Write SEEK EARLIEST, SEEK NOW or SEEK '2025-01-15T09:30:00Z', or SEEK AFTER and an lsn.");
    };
  }
}
