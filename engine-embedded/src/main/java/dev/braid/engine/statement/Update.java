package dev.braid.engine.statement;

import dev.braid.core.schema.Column;
import dev.braid.engine.access.TableSource;
import dev.braid.engine.commit.Transaction;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.error.Location;
import dev.braid.engine.query.Context;
import dev.braid.engine.query.Memory;
import dev.braid.engine.query.Query;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.syntax.Stmt;
import dev.braid.engine.table.Table;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** UPDATE, as a query for each row's key and new values. */
final class Update implements Mutation {
  private final Stmt.Select select;
  private final Table table;
  private final Context context;
  private final Location at;
  private final boolean movesRows;

  /** For each value that the query gives after the old key, the column that takes it. */
  private final List<Integer> slots = new ArrayList<>();

  Update(Stmt.Update statement, TableSource source, Context context) {
    this.table = source.table();
    this.context = context;
    this.at = statement.table().at();
    List<Column> columns = table.schema().columns();
    Assignments assignments =
        Assignments.of(statement.assignments(), source.heading(), context.inputs());
    movesRows = assignments.slots().stream().anyMatch(slot -> columns.get(slot).isKey());
    List<Expr> values = new ArrayList<>(assignments.values());
    slots.addAll(assignments.slots());
    for (int slot = 0; slot < columns.size(); slot++) {
      if ((movesRows || columns.get(slot).isKey()) && !slots.contains(slot)) {
        slots.add(slot);
        values.add(source.heading().fields().get(slot).expression(at));
      }
    }
    select = Matches.select(statement.table(), table, values, statement.where(), List.of(), null);
  }

  @Override
  public long run() {
    Transaction transaction = context.transaction();
    int keyLength = table.schema().keyColumns().size();
    Memory memory = new Memory(context.memoryLimit(), at);
    List<@Nullable Object[]> moved = new ArrayList<>();
    BitSet written = new BitSet();
    slots.forEach(written::set);
    long count =
        Matches.forEach(
            new Query(select, context),
            row -> {
              @Nullable Object[] values = new Object[table.schema().columns().size()];
              for (int i = 0; i < slots.size(); i++) {
                values[slots.get(i)] = row.get(keyLength + i);
              }
              if (movesRows) {
                transaction.delete(table, Matches.key(row, table));
                memory.hold(values);
                moved.add(values);
              } else {
                transaction.upsert(table, values, written);
              }
            });
    // All rows leave before any arrives, so that one may take the key that another had.
    for (@Nullable Object[] values : moved) {
      if (transaction.get(table, transaction.keyOf(table, values, written)) != null) {
        throw ErrorCode.DUPLICATE_KEY.at(
            at, "The update would give two rows of " + table.name() + " the same primary key.");
      }
      transaction.upsert(table, values, written);
    }
    return count;
  }

  @Override
  public List<String> explain() {
    return Matches.explain(new Query(select, context), "WRITE TO " + table.name());
  }
}
