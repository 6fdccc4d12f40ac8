package dev.braid.engine.statement;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.braid.core.schema.Column;
import dev.braid.engine.access.TableSource;
import dev.braid.engine.access.Tuples;
import dev.braid.engine.commit.Transaction;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.error.Location;
import dev.braid.engine.expression.Binder;
import dev.braid.engine.expression.Choice;
import dev.braid.engine.expression.Evaluator;
import dev.braid.engine.expression.Scalar;
import dev.braid.engine.expression.Tuple;
import dev.braid.engine.query.Context;
import dev.braid.engine.query.Query;
import dev.braid.engine.row.TableRow;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.syntax.Stmt;
import dev.braid.engine.syntax.Stmt.OnDuplicate;
import dev.braid.engine.table.Table;
import dev.braid.engine.value.Conversions;
import dev.braid.engine.value.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** UPSERT and INSERT. */
final class Put implements Mutation {
  private final Stmt.Put statement;
  private final TableSource source;
  private final Table table;
  private final Context context;
  private final Binder constants;
  private final Assignments assignments;
  private final List<Column> columns;
  private final @Nullable Object[] values;
  private final BitSet written = new BitSet();
  private int[] slots = {};

  Put(Stmt.Put statement, TableSource source, Context context) {
    this.statement = statement;
    this.source = source;
    this.table = source.table();
    this.context = context;
    this.constants = context.constants();
    this.columns = table.schema().columns();
    this.values = new Object[columns.size()];
    this.assignments = Assignments.of(statement.assignments(), source.heading(), context.inputs());
    for (int i = 0; i < assignments.slots().size(); i++) {
      if (columns.get(assignments.slots().get(i)).isKey()) {
        throw ErrorCode.KEY_ON_DUPLICATE.at(
            statement.assignments().get(i).column().at(),
            "ON DUPLICATE KEY cannot set a column of the key.");
      }
    }
    if (table.properties().immutableRows()
        && statement.onDuplicate() != OnDuplicate.OVERWRITE
        && statement.onDuplicate() != OnDuplicate.FAIL) {
      throw ErrorCode.IMMUTABLE_ON_DUPLICATE.at(
          statement.table().at(),
          "ON DUPLICATE KEY cannot be used on "
              + table.name()
              + ", whose rows are immutable. Leave it out, or set IMMUTABLE_ROWS = FALSE.");
    }
    if (!statement.rows().isEmpty()) {
      chooseColumns(statement.rows().get(0).size(), statement.rows().get(0).get(0).at());
    }
  }

  /** With no list of columns, UPSERT fills the first ones, and INSERT must fill all. */
  private void chooseColumns(int width, Location at) {
    if (statement.columns().isEmpty()) {
      slots =
          new int
              [statement.onDuplicate() == OnDuplicate.FAIL
                  ? columns.size()
                  : Math.min(width, columns.size())];
      Arrays.setAll(slots, slot -> slot);
    } else {
      slots = Ints.toArray(Assignments.distinctSlots(statement.columns(), source.heading()));
    }
    requireWidth(width, at);
    for (int slot : slots) {
      written.set(slot);
    }
  }

  private void requireWidth(int width, Location at) {
    if (width != slots.length) {
      throw ErrorCode.VALUE_COUNT.at(
          at,
          "There are "
              + width
              + " value(s) for "
              + slots.length
              + " column(s) of "
              + table.name()
              + ". Give one for each.");
    }
  }

  @Override
  public long run() {
    List<Evaluator> updates = updates();
    long count = 0;
    for (List<Expr> row : statement.rows()) {
      load(row);
      count += put(updates, row.get(0).at());
    }
    if (statement.query() != null) {
      // In a transaction Phoenix counts the rows that are pending, so each key once.
      Set<ByteBuffer> keys = new HashSet<>();
      try (Tuples rows = query(statement.query()).open()) {
        for (Tuple row = rows.next(); row != null; row = rows.next()) {
          for (int i = 0; i < slots.length; i++) {
            values[slots[i]] = row.get(i);
          }
          int counted = put(updates, statement.table().at());
          if (context.autoCommit()
              || keys.add(ByteBuffer.wrap(context.transaction().keyOf(table, values, written)))) {
            count += counted;
          }
        }
      }
    }
    return count;
  }

  @Override
  public List<String> explain() {
    updates();
    statement.rows().forEach(this::load);
    List<String> steps = new ArrayList<>();
    steps.addAll(statement.query() == null ? List.of() : query(statement.query()).explain());
    steps.add("WRITE TO " + table.name());
    return steps;
  }

  private Query query(Stmt.Select select) {
    Query query = new Query(select, context);
    chooseColumns(query.columns().size(), statement.table().at());
    for (int i = 0; i < slots.length; i++) {
      context.inputs().expect(query.columns().get(i).expression(), columns.get(slots[i]).type());
    }
    return query;
  }

  private List<Evaluator> updates() {
    if (assignments.values().isEmpty()) {
      return List.of();
    }
    Binder binder = context.rows(source.heading(), ErrorCode.AGGREGATE_ON_DUPLICATE);
    return Scalar.evaluators(Lists.transform(assignments.values(), binder::bind));
  }

  private void load(List<Expr> row) {
    requireWidth(row.size(), row.get(0).at());
    for (int i = 0; i < slots.length; i++) {
      if (row.get(i) instanceof Expr.Reference name && source.heading().find(name) >= 0) {
        throw ErrorCode.NOT_CONSTANT.at(
            name.at(),
            "VALUES cannot use the column "
                + name
                + ". Text goes in single quotes; to compute from the row, use UPDATE.");
      }
      values[slots[i]] = constants.value(row.get(i), columns.get(slots[i]).type());
    }
  }

  /** Writes the loaded values, and says whether that counts as a row. */
  private int put(List<Evaluator> updates, Location at) {
    Transaction transaction = context.transaction();
    OnDuplicate rule = statement.onDuplicate();
    try {
      TableRow old =
          rule == OnDuplicate.OVERWRITE
              ? null
              : transaction.get(table, transaction.keyOf(table, values, written));
      if (old == null && rule != OnDuplicate.UPDATE_ONLY) {
        transaction.upsert(
            table, values, table.properties().immutableRows() ? withoutIdleNulls() : written);
        return 1;
      } else if (rule == OnDuplicate.FAIL) {
        throw ErrorCode.DUPLICATE_KEY.exception(
            table.name() + " already has a row with this primary key. Use UPSERT to overwrite it.");
      }
      // Phoenix only learns at the commit that a row was left alone, so a transaction counts it.
      return (old != null && update(source.tuple(old), updates)) || !context.autoCommit() ? 1 : 0;
    } catch (EngineException e) {
      throw e.at(at);
    }
  }

  /** Phoenix stores no NULL in a new immutable row, so its images show none. */
  private BitSet withoutIdleNulls() {
    BitSet kept = (BitSet) written.clone();
    Transaction transaction = context.transaction();
    for (int slot : slots) {
      Column column = columns.get(slot);
      if (values[slot] == null && !column.isKey() && table.defaultValue(column) == null) {
        kept.clear(slot);
      }
    }
    return kept.equals(written)
            || transaction.get(table, transaction.keyOf(table, values, written)) != null
        ? written
        : kept;
  }

  /**
   * As in Phoenix, a CASE whose ELSE gives a column its old value does not write it, so that a
   * compare-and-set that fails leaves no event.
   */
  private boolean update(Tuple old, List<Evaluator> updates) {
    @Nullable Object[] row = new Object[columns.size()];
    BitSet changed = new BitSet();
    for (int i = 0; i < updates.size(); i++) {
      int slot = assignments.slots().get(i);
      row[slot] =
          Conversions.convert(
              updates.get(i).evaluate(old),
              columns.get(slot).type(),
              assignments.values().get(i).at());
      boolean kept =
          updates.get(i) instanceof Choice choice
              && choice.fallsThrough(old)
              && Values.compare(row[slot], old.get(slot)) == 0;
      changed.set(slot, !kept);
    }
    if (changed.isEmpty()) {
      return false;
    }
    for (int slot = 0; slot < row.length; slot++) {
      if (columns.get(slot).isKey()) {
        row[slot] = old.get(slot);
        changed.set(slot);
      }
    }
    context.transaction().upsert(table, row, changed);
    return true;
  }
}
