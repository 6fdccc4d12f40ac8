package dev.braid.engine.query;

import com.google.common.base.Suppliers;
import dev.braid.engine.access.Tuples;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.expression.Aggregate;
import dev.braid.engine.expression.Aggregate.Accumulator;
import dev.braid.engine.expression.Binder;
import dev.braid.engine.expression.Evaluator;
import dev.braid.engine.expression.Inputs;
import dev.braid.engine.expression.Names;
import dev.braid.engine.expression.Scalar;
import dev.braid.engine.expression.Tuple;
import dev.braid.engine.expression.Values;
import dev.braid.engine.names.RowNames;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.syntax.ExprText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes groups of rows, and resolves the names in expressions of a group. A group's row has its
 * keys, and then the aggregates in the order in which they were bound.
 */
final class Grouping implements Names {
  private final RowNames names;
  private final Binder rows;
  private final List<Evaluator> keys = new ArrayList<>();
  private final List<Aggregate> aggregates = new ArrayList<>();
  private final Map<String, Scalar> slots = new HashMap<>();
  private final SortedSet<Integer> chainLengths = new TreeSet<>(Comparator.reverseOrder());

  Grouping(List<Expr> groupBy, RowNames names, Inputs inputs) {
    this.names = names;
    this.rows = new Binder(names, inputs);
    for (Expr key : groupBy) {
      Scalar value = rows.bind(key);
      slots.put(names.identity(key), new Scalar(value.type(), new Evaluator.Slot(keys.size())));
      keys.add(value.evaluator());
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

  /** Reads all rows at the first call of {@code next}, and gives the groups in key order. */
  Tuples groups(Tuples source, Memory memory) {
    Supplier<Tuples> groups = Suppliers.memoize(() -> Tuples.of(collect(source, memory)));
    return Tuples.of(() -> groups.get().next(), source::close);
  }

  private List<Tuple> collect(Tuples source, Memory memory) {
    Map<@Nullable Object[], Group> groups = new TreeMap<>(Values.ORDER);
    Evaluator.Several key = new Evaluator.Several(keys);
    Function<@Nullable Object[], Group> start = values -> new Group(values, memory);
    if (keys.isEmpty()) {
      groups.computeIfAbsent(new Object[0], start);
    }
    for (Tuple row = source.next(); row != null; row = source.next()) {
      groups.computeIfAbsent(key.evaluate(row), start).add(row);
    }
    return List.copyOf(groups.values());
  }

  private final class Group implements Tuple {
    private final @Nullable Object[] key;
    private final Memory memory;
    private final Accumulator[] accumulators = new Accumulator[aggregates.size()];

    /** For DISTINCT aggregates, pairs of the aggregate's place and a value that it has seen. */
    private final Set<Object> seen = new TreeSet<>(Values.ORDER);

    Group(@Nullable Object[] key, Memory memory) {
      this.key = key;
      this.memory = memory;
      memory.hold(key);
      for (int i = 0; i < accumulators.length; i++) {
        accumulators[i] = aggregates.get(i).accumulators().get();
        memory.hold(accumulators[i]);
      }
    }

    void add(Tuple row) {
      for (int i = 0; i < accumulators.length; i++) {
        Object value = aggregates.get(i).argument().evaluate(row);
        if (value != null
            && (!aggregates.get(i).distinct() || memory.add(seen, new Object[] {i, value}))) {
          Object before = accumulators[i].kept();
          accumulators[i].add(value);
          if (before != accumulators[i].kept()) {
            memory.release(before);
            memory.hold(value);
          }
        }
      }
    }

    @Override
    public @Nullable Object get(int slot) {
      return slot < key.length ? key[slot] : accumulators[slot - key.length].result();
    }
  }
}
