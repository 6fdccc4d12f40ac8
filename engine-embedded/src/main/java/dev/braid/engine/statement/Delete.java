package dev.braid.engine.statement;

import dev.braid.engine.query.Context;
import dev.braid.engine.query.Query;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.syntax.Stmt;
import dev.braid.engine.table.Table;
import java.util.List;

/** DELETE, as a query for keys. */
final class Delete implements Mutation {
  private final Stmt.Select select;
  private final Table table;
  private final Context context;

  Delete(Stmt.Delete statement, Table table, Context context) {
    this.table = table;
    this.context = context;
    this.select =
        Matches.select(
            statement.table(),
            table,
            List.of(),
            statement.where(),
            statement.orderBy(),
            statement.limit());
  }

  /**
   * As in Phoenix, a condition that only lists whole keys counts them all, with a row or not,
   * unless it lists them as row values.
   */
  @Override
  public long run() {
    Query query = new Query(select, context);
    long count =
        Matches.forEach(query, row -> context.transaction().delete(table, Matches.key(row, table)));
    boolean rowValues = select.where() instanceof Expr.In in && in.operand() instanceof Expr.RowOf;
    return select.limit() == null && !rowValues ? Math.max(count, query.namedKeys()) : count;
  }

  @Override
  public List<String> explain() {
    return Matches.explain(new Query(select, context), "DELETE FROM " + table.name());
  }
}
