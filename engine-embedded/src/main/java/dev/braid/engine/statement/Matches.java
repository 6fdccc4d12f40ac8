package dev.braid.engine.statement;

import com.google.common.collect.ImmutableList;
import dev.braid.core.schema.Column;
import dev.braid.engine.access.Tuples;
import dev.braid.engine.expression.Tuple;
import dev.braid.engine.query.Query;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.syntax.Stmt;
import dev.braid.engine.table.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The rows that an UPDATE or DELETE acts on, found by a query whose first columns are the key. */
final class Matches {
  private Matches() {}

  static Stmt.Select select(
      Stmt.Target target,
      Table table,
      List<Expr> values,
      @Nullable Expr where,
      List<Stmt.Ordering> orderBy,
      @Nullable Expr limit) {
    List<Stmt.Item> items = new ArrayList<>();
    for (Column part : table.schema().keyColumns()) {
      items.add(new Stmt.Output(new Expr.Reference(List.of(part.name()), target.at()), null));
    }
    values.forEach(value -> items.add(new Stmt.Output(value, null)));
    return new Stmt.Select(
        List.of(), false, items, target, where, false, List.of(), null, orderBy, limit, null);
  }

  static byte[] key(Tuple row, Table table) {
    @Nullable Object[] parts = new Object[table.schema().keyColumns().size()];
    Arrays.setAll(parts, row::get);
    return table.keys().encode(Arrays.asList(parts));
  }

  /** Gives the number of rows. */
  static long forEach(Query query, Consumer<Tuple> action) {
    long count = 0;
    try (Tuples rows = query.open()) {
      for (Tuple row = rows.next(); row != null; row = rows.next()) {
        action.accept(row);
        count++;
      }
    }
    return count;
  }

  static List<String> explain(Query query, String lastStep) {
    return ImmutableList.<String>builder().addAll(query.explain()).add(lastStep).build();
  }
}
