package dev.braid.engine.query;

import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import dev.braid.core.schema.TableName;
import dev.braid.engine.access.Access;
import dev.braid.engine.access.Demand;
import dev.braid.engine.access.SortKey;
import dev.braid.engine.access.Source;
import dev.braid.engine.access.Tuples;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.error.Location;
import dev.braid.engine.expression.Binder;
import dev.braid.engine.expression.Evaluator;
import dev.braid.engine.expression.Scalar;
import dev.braid.engine.expression.Tuple;
import dev.braid.engine.names.GroupNames;
import dev.braid.engine.names.RowNames;
import dev.braid.engine.names.SelectList;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.syntax.ExprText;
import dev.braid.engine.syntax.Stmt;
import dev.braid.engine.value.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT that is bound and planned for one run. Its rows go through these steps, of which it
 * takes the ones that it needs: read, filter, group, filter, drop duplicates, sort, slice.
 */
public final class Query {
  private final Stmt.Select select;
  private final Context context;
  private final RowNames names;
  private final @Nullable Evaluator where;
  private final @Nullable GroupNames grouping;
  private final @Nullable Evaluator having;
  private final List<Projection> columns = new ArrayList<>();
  private final List<Stmt.Ordering> orderings;
  private final List<SortKey> order = new ArrayList<>();
  private final long limit;
  private final long offset;
  private final Access access;
  private final int sorted;

  public Query(Stmt.Select select, Context context) {
    this.select = select;
    this.context = context;
    Source source = context.source(select);
    SelectList list = new SelectList(select, source.heading());
    List<Stmt.Output> outputs = list.outputs();
    names = list.names();
    Binder rows = new Binder(names.withoutAliases(), context.inputs());
    where = select.where() == null ? null : rows.condition(select.where()).evaluator();
    grouping = select.grouped() ? list.grouped(context.inputs()) : null;
    Binder results = new Binder(grouping == null ? names : grouping, context.inputs());
    for (Stmt.Output output : outputs) {
      Scalar value = (grouping == null ? rows : results).bind(output.value());
      int slot = names.slot(output.value());
      columns.add(
          new Projection(
              output.alias(),
              output.value(),
              value,
              slot < 0 ? null : source.heading().fields().get(slot)));
    }
    having = select.having() == null ? null : results.condition(select.having()).evaluator();
    limit = context.count(select.limit(), Long.MAX_VALUE);
    offset = context.count(select.offset(), 0);
    orderings = select.orderBy().isEmpty() ? impliedOrderings(list) : orderings(select, list);
    for (Stmt.Ordering ordering : orderings) {
      order.add(
          new SortKey(
              results.bind(ordering.value()).evaluator(),
              ordering.descending(),
              ordering.nullsFirst()));
    }
    if (select.distinct()) {
      requireSelected(orderings, outputs, names);
    }
    Evaluator distinct =
        select.distinct() && columns.size() == 1 ? columns.get(0).value().evaluator() : null;
    access =
        source.access(
            grouping == null
                ? new Demand(where, order, distinct)
                : new Demand(where, List.of(), null));
    sorted = access.sorted();
  }

  /** As in Phoenix, a plain DISTINCT and groups come out sorted, and DESC key columns descend. */
  private List<Stmt.Ordering> impliedOrderings(SelectList list) {
    if (select.distinct()) {
      return select.limit() == null
          ? list.outputs().stream().map(output -> inKeyOrder(output.value())).toList()
          : List.of();
    }
    List<Stmt.Ordering> keys = list.groupKeys().stream().map(this::inKeyOrder).toList();
    return keys.stream().anyMatch(Stmt.Ordering::descending) ? keys : List.of();
  }

  private Stmt.Ordering inKeyOrder(Expr value) {
    int slot = names.slot(value);
    return new Stmt.Ordering(
        value, slot >= 0 && names.heading().fields().get(slot).descending(), true);
  }

  /** Here an alias comes before a column. */
  private static List<Stmt.Ordering> orderings(Stmt.Select select, SelectList list) {

    Map<String, Expr> aliases = list.names().aliases();
    List<Stmt.Ordering> orderings = new ArrayList<>();
    for (Stmt.Ordering given : select.orderBy()) {
      Expr value =
          given.value() instanceof Expr.Reference name && name.qualifier().isEmpty()
              ? aliases.getOrDefault(name.name(), name)
              : list.numbered(given.value());
      orderings.add(new Stmt.Ordering(value, given.descending(), given.nullsFirst()));
    }
    return orderings;
  }

  private static void requireSelected(
      List<Stmt.Ordering> orderings, List<Stmt.Output> outputs, RowNames names) {
    Set<String> selected =
        new HashSet<>(Lists.transform(outputs, output -> names.identity(output.value())));
    for (Stmt.Ordering ordering : orderings) {
      if (!selected.contains(names.identity(ordering.value()))) {
        throw ErrorCode.ORDER_NOT_SELECTED.at(
            ordering.value().at(),
            "With DISTINCT, ORDER BY can only use what is selected. Add this to the SELECT list.");
      }
    }
  }

  public List<Projection> columns() {
    return columns;
  }

  /** What it reads from, or null. */
  public @Nullable TableName table() {
    return names.heading().table();
  }

  /** See {@link Access#namedKeys}. */
  public int namedKeys() {
    return access.namedKeys();
  }

  /** The rows, whose slots are the columns. Each value is computed once, as its row is read. */
  public Tuples open() {
    Memory memory =
        new Memory(
            context.memoryLimit(), select.from() == null ? Location.START : select.from().at());
    List<Evaluator> shown = columns.stream().map(column -> column.value().evaluator()).toList();
    Evaluator.Several values = new Evaluator.Several(shown);
    Tuples rows = filtered(access.opener().get().watched(context.cancellation()), where);
    if (grouping != null) {
      rows =
          filtered(
              new Grouping(grouping).groups(rows, memory).watched(context.cancellation()), having);
    }
    if (select.distinct()) {
      Set<Object> seen = new TreeSet<>(Values.ORDER);
      rows = rows.filter(row -> memory.add(seen, values.evaluate(row)));
    }
    if (sorted < order.size()) {
      return new Sorter(
              rows,
              shown,
              order,
              sorted,
              LongMath.saturatedAdd(offset, limit),
              memory,
              context.cancellation())
          .slice(offset, limit);
    }
    Tuples sliced = rows.slice(offset, limit);
    return Tuples.of(
        () -> {
          Tuple row = sliced.next();
          return row == null ? null : Tuple.of(values.evaluate(row));
        },
        sliced::close);
  }

  private static Tuples filtered(Tuples rows, @Nullable Evaluator condition) {
    return condition == null ? rows : rows.filter(condition::holds);
  }

  /** A line for each step. */
  public List<String> explain() {
    List<String> steps = new ArrayList<>(List.of(access.description()));
    if (select.where() != null) {
      steps.add("FILTER BY " + ExprText.of(select.where()));
    }
    if (grouping != null) {
      steps.add(
          select.groupBy().isEmpty()
              ? "AGGREGATE INTO ONE ROW"
              : "GROUP BY " + text(select.groupBy()));
    }
    if (select.having() != null) {
      steps.add("FILTER BY " + ExprText.of(select.having()));
    }
    if (select.distinct()) {
      steps.add("DISTINCT");
    }
    if (sorted < order.size()) {
      List<Expr> keys = Lists.transform(orderings, Stmt.Ordering::value);
      steps.add(
          (limit == Long.MAX_VALUE ? "SORT" : "SORT TOP " + LongMath.saturatedAdd(offset, limit))
              + " BY "
              + text(keys.subList(sorted, keys.size()))
              + (sorted == 0 ? "" : " WITHIN EACH " + text(keys.subList(0, sorted))));
    }
    if (offset > 0) {
      steps.add("OFFSET " + offset);
    }
    if (limit < Long.MAX_VALUE) {
      steps.add("LIMIT " + limit);
    }
    return steps;
  }

  private static String text(List<Expr> expressions) {
    return expressions.stream().map(ExprText::of).collect(Collectors.joining(", "));
  }
}
