package dev.braid.engine.access;

import com.google.common.collect.Iterables;
import dev.braid.engine.expression.Condition;
import dev.braid.engine.expression.Evaluator;
import dev.braid.engine.expression.Evaluator.Constant;
import dev.braid.engine.expression.Evaluator.Several;
import dev.braid.engine.expression.Evaluator.Slot;
import dev.braid.engine.expression.Tuple;
import dev.braid.engine.syntax.Relop;
import dev.braid.engine.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Where the rows that meet a condition can lie: in any of some boxes, each of which has an interval
 * for some of the slots that a source can seek by. The boxes may take in more than the condition.
 */
public final class Restriction {
  /** How many boxes an OR, or all ANDs together, may make. Past it, the filter does their work. */
  private static final int MAX_BOXES = 100_000;

  private static final List<Map<Integer, Interval>> ANYWHERE = List.of(Map.of());

  private final IntPredicate seekable;
  private final List<Map<Integer, Interval>> boxes;
  private boolean exact = true;
  private long crossings;

  public Restriction(@Nullable Evaluator condition, IntPredicate seekable) {
    this.seekable = seekable;
    this.boxes = condition == null ? ANYWHERE : boxesOf(condition);
  }

  List<Map<Integer, Interval>> boxes() {
    return boxes;
  }

  /** Whether the boxes say all that the condition says. */
  boolean isExact() {
    return exact;
  }

  /** The only values that a slot can have, or null if they are not a list. NULL may be one. */
  public @Nullable Set<@Nullable Object> points(int slot) {
    Set<@Nullable Object> points = new TreeSet<>(Values.ORDER);
    for (Map<Integer, Interval> box : boxes) {
      Interval interval = box.get(slot);
      if (interval == null || !interval.isPoint()) {
        return null;
      }
      points.add(interval.point());
    }
    return points;
  }

  /** Whether all rows have one value in a slot, so that sorting by it changes nothing. */
  boolean isFixed(int slot) {
    Set<@Nullable Object> points = points(slot);
    return points != null && points.size() <= 1;
  }

  private List<Map<Integer, Interval>> boxesOf(Evaluator condition) {
    if (condition instanceof Constant) {
      return condition.holds(Tuple.EMPTY) ? ANYWHERE : List.of();
    } else if (condition instanceof Condition.Junction junction) {
      return junction.all()
          ? all(junction.operands(), this::boxesOf)
          : any(junction.operands(), this::boxesOf);
    } else if (condition instanceof Condition.Comparison comparison) {
      return all(
          comparison.limits(),
          limit -> compared(comparison.subject(), limit.operator(), limit.value()));
    } else if (condition instanceof Condition.Membership in) {
      return any(
          Iterables.concat(Iterables.transform(in.constants(), Constant::new), in.others()),
          item -> compared(in.subject(), Relop.EQUAL, item));
    } else if (condition instanceof Condition.Missing missing) {
      return box(missing.subject(), Interval.NULL);
    } else if (condition instanceof Condition.Match match) {
      return startingWith(match.subject(), match.prefix());
    }
    return unknown();
  }

  private List<Map<Integer, Interval>> compared(Evaluator left, Relop operator, Evaluator right) {
    if (left instanceof Constant && !(right instanceof Constant)) {
      return compared(right, operator.mirrored(), left);
    }
    if (!(right instanceof Constant constant) || operator == Relop.NOT_EQUAL) {
      return unknown();
    }
    if (left instanceof Several row && constant.value() instanceof Object[] values) {
      return rowCompared(row.items(), operator, values);
    }
    return constant.value() == null
        ? List.of()
        : box(left, Interval.of(operator, constant.value()));
  }

  /** {@code (a, b) > (1, 2)} is {@code a > 1}, or {@code a = 1 AND b > 2}. */
  private List<Map<Integer, Interval>> rowCompared(
      List<Evaluator> row, Relop operator, Object[] values) {
    Relop strict = operator.holds(1) ? Relop.GREATER : Relop.LESS;
    List<Map<Integer, Interval>> result = new ArrayList<>();
    List<Map<Integer, Interval>> equal = ANYWHERE;
    for (int i = 0; i < values.length; i++) {
      Constant value = new Constant(values[i]);
      if (operator != Relop.EQUAL) {
        result.addAll(
            both(equal, compared(row.get(i), i == values.length - 1 ? operator : strict, value)));
      }
      equal = both(equal, compared(row.get(i), Relop.EQUAL, value));
    }
    return operator == Relop.EQUAL ? equal : result;
  }

  /**
   * The end is the prefix with its last character raised. The start stops before any character that
   * a CHAR's padding would sort after.
   */
  private List<Map<Integer, Interval>> startingWith(Evaluator subject, String prefix) {
    exact = false;
    int length = prefix.length();
    while (length > 0
        && (prefix.charAt(length - 1) <= ' '
            || prefix.charAt(length - 1) >= Character.MIN_SURROGATE - 1)) {
      length--;
    }
    if (length == 0) {
      return ANYWHERE;
    }
    String end = prefix.substring(0, length - 1) + (char) (prefix.charAt(length - 1) + 1);
    return both(
        box(subject, Interval.of(Relop.AT_LEAST, prefix.substring(0, length))),
        box(subject, Interval.of(Relop.LESS, end)));
  }

  private List<Map<Integer, Interval>> box(Evaluator subject, Interval interval) {
    return subject instanceof Slot slot && seekable.test(slot.index())
        ? List.of(Map.of(slot.index(), interval))
        : unknown();
  }

  private List<Map<Integer, Interval>> unknown() {
    exact = false;
    return ANYWHERE;
  }

  private <T> List<Map<Integer, Interval>> any(
      Iterable<T> parts, Function<T, List<Map<Integer, Interval>>> boxesOf) {
    List<Map<Integer, Interval>> result = new ArrayList<>();
    for (T part : parts) {
      List<Map<Integer, Interval>> next = boxesOf.apply(part);
      if (next.equals(ANYWHERE) || result.size() + next.size() > MAX_BOXES) {
        return unknown();
      }
      result.addAll(next);
    }
    return result;
  }

  private <T> List<Map<Integer, Interval>> all(
      List<T> parts, Function<T, List<Map<Integer, Interval>>> boxesOf) {
    List<Map<Integer, Interval>> result = ANYWHERE;
    for (T part : parts) {
      result = both(result, boxesOf.apply(part));
    }
    return result;
  }

  private List<Map<Integer, Interval>> both(
      List<Map<Integer, Interval>> left, List<Map<Integer, Interval>> right) {
    if (left.equals(ANYWHERE) || right.equals(ANYWHERE)) {
      return left.equals(ANYWHERE) ? right : left;
    }
    long pairs = (long) left.size() * right.size();
    if (pairs > 1 && (crossings += pairs) > MAX_BOXES) {
      exact = false;
      return left;
    }
    List<Map<Integer, Interval>> result = new ArrayList<>();
    for (Map<Integer, Interval> one : left) {
      for (Map<Integer, Interval> other : right) {
        Map<Integer, Interval> shared = shared(one, other);
        if (shared != null) {
          result.add(shared);
        }
      }
    }
    return result;
  }

  private static @Nullable Map<Integer, Interval> shared(
      Map<Integer, Interval> one, Map<Integer, Interval> other) {
    Map<Integer, Interval> shared = new HashMap<>(one);
    for (Map.Entry<Integer, Interval> side : other.entrySet()) {
      if (shared.merge(side.getKey(), side.getValue(), Interval::and) == null) {
        return null;
      }
    }
    return shared;
  }
}
