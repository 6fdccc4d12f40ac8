package dev.braid.engine.query;

import com.google.common.base.Suppliers;
import dev.braid.engine.access.Tuples;
import dev.braid.engine.expression.Aggregate;
import dev.braid.engine.expression.Aggregate.Accumulator;
import dev.braid.engine.expression.Evaluator;
import dev.braid.engine.expression.Scalar;
import dev.braid.engine.expression.Tuple;
import dev.braid.engine.names.GroupNames;
import dev.braid.engine.value.Values;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes groups of rows in memory. */
final class Grouping {
  private final List<Evaluator> keys;
  private final List<Aggregate> aggregates;

  Grouping(GroupNames names) {
    keys = Scalar.evaluators(names.keys());
    aggregates = names.aggregates();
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
