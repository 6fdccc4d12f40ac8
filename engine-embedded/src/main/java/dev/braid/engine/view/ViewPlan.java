package dev.braid.engine.view;

import static java.util.Objects.requireNonNull;

import dev.braid.core.time.Hlc;
import dev.braid.engine.catalog.StreamingView;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.error.Location;
import dev.braid.engine.expression.Binder;
import dev.braid.engine.expression.Evaluator;
import dev.braid.engine.expression.Inputs;
import dev.braid.engine.expression.Scalar;
import dev.braid.engine.expression.Tuple;
import dev.braid.engine.function.Buckets;
import dev.braid.engine.names.Field;
import dev.braid.engine.names.GroupNames;
import dev.braid.engine.names.SelectList;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.syntax.ExprText;
import dev.braid.engine.syntax.Stmt;
import dev.braid.engine.value.Typing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A view's query, bound. For one thread at a time. */
public final class ViewPlan {
  private static final Field FINALIZED =
      new Field("", "FINALIZED", Typing.BOOLEAN, false, Field.Role.COLUMN);

  final EventRows events;
  final GroupFormat groups;

  private final Evaluator where;
  private final Evaluator having;
  private final List<Evaluator> outputs = new ArrayList<>();
  private final List<Field> fields = new ArrayList<>();

  /** By the place of a key that is a bucket of the event's time, its width in milliseconds. */
  private final Map<Integer, Long> buckets = new HashMap<>();

  ViewPlan(StreamingView view, Stmt.Select select) {
    Stmt.Target stream = requireNonNull(select.from());
    events = new EventRows(view);
    SelectList list = new SelectList(select, events.heading(stream));
    Inputs none = Inputs.none();
    Binder rows = new Binder(list.names().withoutAliases(), none);
    GroupNames names = list.grouped(none);
    Binder results = new Binder(names, none);
    where = condition(select.where(), rows);
    having = condition(select.having(), results);
    for (Stmt.Output output : list.outputs()) {
      Scalar value = results.bind(output.value());
      outputs.add(value.evaluator());
      add(
          new Field("", name(output, list.outputs()), value.shownType(), true, Field.Role.COLUMN),
          output.value().at());
    }
    add(FINALIZED, stream.at());
    List<Expr> keys = list.groupKeys();
    for (int i = 0; i < keys.size(); i++) {
      if (keys.get(i) instanceof Expr.Call call
          && call.name().equals("TIME_BUCKET")
          && rows.bind(call.arguments().get(0)).evaluator() instanceof Evaluator.Constant width
          && width.value() instanceof String text) {
        long millis = Buckets.width(text);
        if (list.names().slot(call.arguments().get(1)) == EventRows.TIME) {
          buckets.put(i, millis);
        }
      }
    }
    groups = new GroupFormat(view.id(), names, stream.at());
  }

  private static Evaluator condition(@Nullable Expr condition, Binder binder) {
    return condition == null
        ? new Evaluator.Constant(true)
        : binder.condition(condition).evaluator();
  }

  /** A call has its function's name, unless another has it too. */
  private static String name(Stmt.Output output, List<Stmt.Output> all) {
    String plain = plainName(output);
    boolean shared = all.stream().filter(other -> plainName(other).equals(plain)).count() > 1;
    return shared && output.alias() == null ? ExprText.of(output.value()) : plain;
  }

  private static String plainName(Stmt.Output output) {
    if (output.alias() != null) {
      return output.alias();
    } else if (output.value() instanceof Expr.Call call) {
      return call.name();
    }
    return output.value() instanceof Expr.Reference column
        ? column.name()
        : ExprText.of(output.value());
  }

  private void add(Field field, Location at) {
    if (fields.stream().anyMatch(other -> other.name().equals(field.name()))) {
      throw ErrorCode.DUPLICATE_COLUMN.at(
          at,
          "The view would have two columns named "
              + field.name()
              + ". Give one another name with AS.");
    }
    fields.add(field);
  }

  /** Its columns, of which the last is FINALIZED. */
  public List<Field> fields() {
    return fields;
  }

  /** The column that shows a key of the groups unchanged, or -1. */
  public int columnOfKey(int key) {
    return key < groups.keyCount() ? outputs.indexOf(new Evaluator.Slot(key)) : -1;
  }

  boolean wants(Tuple event) {
    return where.holds(event);
  }

  /** The row of a group that has all events up to a timestamp, or null if HAVING leaves it out. */
  @Nullable Tuple row(Tuple group, Hlc resolved) {
    if (!having.holds(group)) {
      return null;
    }
    return slot ->
        slot < outputs.size() ? outputs.get(slot).evaluate(group) : isFinal(group, resolved);
  }

  private boolean isFinal(Tuple group, Hlc resolved) {
    return buckets.entrySet().stream()
        .anyMatch(
            bucket ->
                group.get(bucket.getKey()) instanceof Instant start
                    && start.toEpochMilli() + bucket.getValue() <= resolved.epochMilli());
  }
}
