package dev.braid.engine.names;

import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.expression.Aggregate;
import dev.braid.engine.expression.Binder;
import dev.braid.engine.expression.Evaluator;
import dev.braid.engine.expression.Inputs;
import dev.braid.engine.expression.Names;
import dev.braid.engine.expression.Scalar;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.syntax.ExprText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The names in expressions of a group. A group's row has its keys, and then the aggregates in the
 * order in which they were bound.
 */
public final class GroupNames implements Names {
  private final RowNames names;
  private final Binder rows;
  private final List<Scalar> keys = new ArrayList<>();
  private final List<Aggregate> aggregates = new ArrayList<>();
  private final Map<String, Scalar> slots = new HashMap<>();
  private final SortedSet<Integer> chainLengths = new TreeSet<>(Comparator.reverseOrder());

  GroupNames(List<Expr> groupBy, RowNames names, Inputs inputs) {
    this.names = names;
    this.rows = new Binder(names, inputs);
    for (Expr key : groupBy) {
      Scalar value = rows.bind(key);
      slots.put(names.identity(key), new Scalar(value.type(), new Evaluator.Slot(keys.size())));
      keys.add(value);
      if (key instanceof Expr.Chain chain) {
        chainLengths.add(chain.steps().size());
      }
    }
  }

  @Override
  public @Nullable Scalar resolve(Expr part, Binder binder) {
    if (part instanceof Expr.Literal || part instanceof Expr.Parameter) {
      return null;
    }
    String identity = names.identity(part);
    Expr aliased = names.aliased(part);
    if (slots.containsKey(identity)) {
      return slots.get(identity);
    } else if (aliased != null) {
      return binder.bind(aliased);
    } else if (part instanceof Expr.Call call && call.isAggregate()) {
      Aggregate aggregate = Aggregate.bind(call, rows);
      Scalar slot =
          new Scalar(aggregate.type(), new Evaluator.Slot(keys.size() + aggregates.size()));
      aggregates.add(aggregate);
      slots.put(identity, slot);
      return slot;
    } else if (part instanceof Expr.Chain chain) {
      return startingWithKey(chain, binder);
    } else if (names.resolve(part, rows) != null) {
      throw ErrorCode.NOT_GROUPED.at(
          part.at(),
          ExprText.of(part)
              + " has many values in a group. Add it to GROUP BY, or put it in an aggregate.");
    }
    return null;
  }

  /** Finds the key {@code a + b} in {@code a + b + 1}. */
  private @Nullable Scalar startingWithKey(Expr.Chain chain, Binder binder) {
    List<Expr.Step> steps = chain.steps();
    for (int length : chainLengths.tailSet(steps.size() - 1)) {
      Expr head = new Expr.Chain(chain.first(), steps.subList(0, length), chain.at());
      if (slots.containsKey(names.identity(head))) {
        return binder.bind(new Expr.Chain(head, steps.subList(length, steps.size()), chain.at()));
      }
    }
    return null;
  }

  public List<Scalar> keys() {
    return keys;
  }

  public List<Aggregate> aggregates() {
    return aggregates;
  }
}
