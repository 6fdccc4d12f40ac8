package dev.braid.engine.statement;

import dev.braid.engine.access.TableSource;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.query.Context;
import dev.braid.engine.syntax.Stmt;
import dev.braid.engine.system.SystemTable;
import java.util.List;

/**
 * A statement that writes rows, with its names resolved. It can run several times in its context,
 * each time with the parameters that the context then has.
 */
public sealed interface Mutation permits Put, Update, Delete {
  static Mutation of(Stmt.Dml statement, Context context) {
    Stmt.Target target = statement.table();
    if (context.catalog().findCdc(target.name()) != null
        || context.catalog().findView(target.name()) != null
        || SystemTable.find(target.name()) != null) {
      throw ErrorCode.READ_ONLY.at(
          target.at(),
          target.name()
              + " is read-only. The database writes CDC objects, views and system tables itself.");
    }
    TableSource table = context.table(target);
    if (statement instanceof Stmt.Put put) {
      return new Put(put, table, context);
    }
    return statement instanceof Stmt.Update update
        ? new Update(update, table, context)
        : new Delete((Stmt.Delete) statement, table.table(), context);
  }

  /** Writes into the context's transaction, and gives the update count. */
  long run();

  /** Binds all its expressions and writes nothing. Gives a line for each step. */
  List<String> explain();
}
