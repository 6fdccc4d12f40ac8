package dev.braid.engine.expression;

import com.google.common.collect.Iterables;
import dev.braid.engine.syntax.Relop;
import dev.braid.engine.value.Values;
import java.util.Arrays;
import java.util.List;
import java.util.SortedSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The conditions from which a planner can tell where rows lie. Their logic has three values. */
public sealed interface Condition extends Evaluator {
  /** AND or OR. */
  record Junction(boolean all, List<Evaluator> operands) implements Condition {
    @Override
    public @Nullable Object evaluate(Tuple row) {
      return combine(all, operands, operand -> operand.evaluate(row));
    }
  }

  /** A value that must be within all of its limits: one for a comparison, and two for BETWEEN. */
  record Comparison(Evaluator subject, List<Limit> limits) implements Condition {
    @Override
    public @Nullable Object evaluate(Tuple row) {
      Object value = subject.evaluate(row);
      return combine(
          true, limits, limit -> Values.test(value, limit.operator(), limit.value().evaluate(row)));
    }
  }

  /** The right side of a comparison. */
  record Limit(Relop operator, Evaluator value) {}

  /**
   * IN.
   *
   * @param constants the items that are constant and hold no NULL
   */
  record Membership(Evaluator subject, SortedSet<Object> constants, List<Evaluator> others)
      implements Condition {
    @Override
    public @Nullable Object evaluate(Tuple row) {
      Object value = subject.evaluate(row);
      if (value == null) {
        return null;
      } else if (constants.contains(value)) {
        return true;
      }
      Iterable<Evaluator> open =
          hasNull(value)
              ? Iterables.concat(others, Iterables.transform(constants, Constant::new))
              : others;
      return combine(false, open, item -> Values.test(value, Relop.EQUAL, item.evaluate(row)));
    }

    static boolean hasNull(Object value) {
      return value instanceof Object[] items && Arrays.asList(items).contains(null);
    }
  }

  /** IS NULL. */
  record Missing(Evaluator subject) implements Condition {
    @Override
    public Object evaluate(Tuple row) {
      return subject.evaluate(row) == null;
    }
  }

  /** LIKE with a constant pattern. */
  final class Match implements Condition {
    private final Evaluator subject;
    private final LikePattern pattern;

    Match(Evaluator subject, LikePattern pattern) {
      this.subject = subject;
      this.pattern = pattern;
    }

    public Evaluator subject() {
      return subject;
    }

    /** What every text that matches starts with. */
    public String prefix() {
      return pattern.prefix();
    }

    @Override
    public @Nullable Object evaluate(Tuple row) {
      return subject.evaluate(row) instanceof String text ? pattern.matches(text) : null;
    }
  }

  /** AND or OR over the items' truths, which stops at the first that settles it. */
  static <T> @Nullable Boolean combine(
      boolean all, Iterable<T> items, Function<T, @Nullable Object> truth) {
    boolean open = false;
    for (T item : items) {
      Object value = truth.apply(item);
      if (value == null) {
        open = true;
      } else if (!value.equals(all)) {
        return !all;
      }
    }
    return open ? null : all;
  }
}
