package dev.braid.engine.expression;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes a value from a row. The kinds that a planner can learn from have names. */
public interface Evaluator {
  @Nullable Object evaluate(Tuple row);

  /** Whether a condition is TRUE, and so neither FALSE nor NULL. */
  default boolean holds(Tuple row) {
    return Boolean.TRUE.equals(evaluate(row));
  }

  /** The same for every row. */
  record Constant(@Nullable Object value) implements Evaluator {
    @Override
    public @Nullable Object evaluate(Tuple row) {
      return value;
    }
  }

  /** One of the row's values. */
  record Slot(int index) implements Evaluator {
    @Override
    public @Nullable Object evaluate(Tuple row) {
      return row.get(index);
    }
  }

  /** Several values, as an array: a row value, or a function's arguments. */
  record Several(List<Evaluator> items) implements Evaluator {
    @Override
    public @Nullable Object[] evaluate(Tuple row) {
      @Nullable Object[] values = new Object[items.size()];
      for (int i = 0; i < values.length; i++) {
        values[i] = items.get(i).evaluate(row);
      }
      return values;
    }
  }
}
