package dev.braid.engine.expression;

import static java.util.Objects.requireNonNull;

import dev.braid.core.type.DataType;
import dev.braid.core.type.SqlType;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.error.Location;
import dev.braid.engine.expression.Condition.Limit;
import dev.braid.engine.expression.Evaluator.Constant;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.syntax.Relop;
import dev.braid.engine.value.Conversions;
import dev.braid.engine.value.Kind;
import dev.braid.engine.value.Typing;
import dev.braid.engine.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Binds comparisons and logic. */
final class Predicates {
  private final Binder binder;

  Predicates(Binder binder) {
    this.binder = binder;
  }

  Scalar bind(Expr predicate) {
    if (predicate instanceof Expr.Logic logic) {
      List<Scalar> operands = new ArrayList<>();
      for (Expr operand : logic.operands()) {
        operands.add(binder.condition(operand));
      }
      return truth(new Condition.Junction(logic.all(), Scalar.evaluators(operands)), operands);
    } else if (predicate instanceof Expr.Not not) {
      Scalar operand = binder.condition(not.operand());
      return truth(
          row -> operand.evaluator().evaluate(row) instanceof Boolean value ? !value : null,
          List.of(operand));
    } else if (predicate instanceof Expr.IsNull isNull) {
      Scalar operand = binder.bind(isNull.operand());
      return truth(new Condition.Missing(operand.evaluator()), List.of(operand));
    } else if (predicate instanceof Expr.Compare compare) {
      return comparison(compared(compare.left(), List.of(compare.right())), compare.operator());
    } else if (predicate instanceof Expr.Between between) {
      List<Scalar> sides = compared(between.operand(), List.of(between.low(), between.high()));
      return comparison(sides, Relop.AT_LEAST, Relop.AT_MOST);
    } else if (predicate instanceof Expr.In in) {
      return membership(compared(in.operand(), in.items()));
    } else if (predicate instanceof Expr.Like like) {
      return like(like);
    }
    return quantified((Expr.Quantified) predicate);
  }

  private static Scalar truth(Evaluator evaluator, List<Scalar> operands) {
    return Scalar.of(Typing.BOOLEAN, evaluator, operands);
  }

  private static Scalar comparison(List<Scalar> sides, Relop... operators) {
    List<Limit> limits = new ArrayList<>();
    for (int i = 0; i < operators.length; i++) {
      limits.add(new Limit(operators[i], sides.get(i + 1).evaluator()));
    }
    return truth(new Condition.Comparison(sides.get(0).evaluator(), limits), sides);
  }

  private static Scalar membership(List<Scalar> sides) {
    SortedSet<Object> constants = new TreeSet<>(Values.ORDER);
    List<Evaluator> others = new ArrayList<>();
    for (Scalar item : sides.subList(1, sides.size())) {
      if (item.evaluator() instanceof Constant constant
          && constant.value() != null
          && !Condition.Membership.hasNull(constant.value())) {
        constants.add(constant.value());
      } else {
        others.add(item.evaluator());
      }
    }
    return truth(new Condition.Membership(sides.get(0).evaluator(), constants, others), sides);
  }

  /** Binds a subject and then the values or rows that it is compared with. */
  List<Scalar> compared(Expr subject, List<Expr> others) {
    List<Expr> sides = new ArrayList<>(others);
    sides.add(0, subject);
    if (!(subject instanceof Expr.RowOf first)) {
      return comparable(sides);
    }
    int width = first.items().size();
    for (Expr side : others) {
      if (!(side instanceof Expr.RowOf row) || row.items().size() != width) {
        throw ErrorCode.TYPE_MISMATCH.at(
            side.at(),
            "A row of " + width + " values can only be compared with rows of that length.");
      }
    }
    List<List<Scalar>> columns = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      int column = i;
      columns.add(
          comparable(sides.stream().map(side -> ((Expr.RowOf) side).items().get(column)).toList()));
    }
    List<Scalar> rows = new ArrayList<>();
    for (int i = 0; i < sides.size(); i++) {
      int side = i;
      List<Scalar> items = columns.stream().map(column -> column.get(side)).toList();
      rows.add(Scalar.of(null, new Evaluator.Several(Scalar.evaluators(items)), items));
    }
    return rows;
  }

  /** Constants yield to the type of the first side that is not constant, or else is not text. */
  private List<Scalar> comparable(List<Expr> sides) {
    List<Scalar> bound = new ArrayList<>(sides.size());
    Scalar leader = null;
    for (Expr side : sides) {
      Scalar next = binder.bind(side);
      bound.add(next);
      if (leader == null
          || (leader.isConstant() && (!next.isConstant() || outranks(next, leader)))) {
        leader = next;
      }
    }
    DataType type = requireNonNull(leader).type();
    // Phoenix refuses to compare it with text, and a query of changes should run on both.
    boolean rowTimestamp =
        sides.get(0) instanceof Expr.Call call && call.name().equals("PHOENIX_ROW_TIMESTAMP");
    for (int i = 0; i < sides.size(); i++) {
      Expr side = sides.get(i);
      binder.inputs().expect(side, type);
      if (!(rowTimestamp && side instanceof Expr.Literal)) {
        bound.set(i, aligned(bound.get(i), type, side.at()));
      }
      Typing.common(type, bound.get(i).type(), side.at());
    }
    Scalar.commonType(bound, sides.get(0).at());
    return bound;
  }

  private static boolean outranks(Scalar next, Scalar leader) {
    return next.type() != null && leader.shownType().equals(Typing.VARCHAR);
  }

  /** Reads text as the instant or bytes that it meets, and pads as a CHAR or BINARY does. */
  static Scalar aligned(Scalar side, @Nullable DataType other, Location at) {
    if (other == null || side.type() == null || !(side.evaluator() instanceof Constant constant)) {
      return side;
    }
    Kind kind = Kind.of(other);
    if (Kind.of(side.type()) == Kind.TEXT && (kind == Kind.INSTANT || kind == Kind.BYTES)) {
      return new Scalar(
          kind.widest(), new Constant(Conversions.convert(constant.value(), kind.widest(), at)));
    }
    boolean padded = other.base() == SqlType.CHAR || other.base() == SqlType.BINARY;
    Object fitted =
        padded && constant.value() != null && kind == Kind.of(side.type())
            ? Conversions.nearest(constant.value(), other)
            : null;
    return fitted == null ? side : new Scalar(other, new Constant(fitted));
  }

  private Scalar like(Expr.Like like) {
    Scalar text = binder.bind(like.operand(), Typing.VARCHAR);
    Scalar pattern = binder.bind(like.pattern(), Typing.VARCHAR);
    text.require(Kind.TEXT, "LIKE", like.operand().at());
    pattern.require(Kind.TEXT, "LIKE", like.pattern().at());
    Function<String, Evaluator> match =
        source ->
            new Condition.Match(
                text.evaluator(), new LikePattern(source, like.escape(), like.anyCase()));
    Evaluator evaluator =
        pattern.evaluator() instanceof Constant constant
                && constant.value() instanceof String source
            ? match.apply(source)
            : row ->
                pattern.evaluator().evaluate(row) instanceof String each
                    ? match.apply(each).evaluate(row)
                    : null;
    return truth(evaluator, List.of(text, pattern));
  }

  private Scalar quantified(Expr.Quantified each) {
    Scalar array = binder.bind(each.array());
    array.require(Kind.ARRAY, each.all() ? "ALL" : "ANY", each.array().at());
    DataType element = array.type() == null ? null : array.type().elementType();
    Scalar subject = aligned(binder.bind(each.left(), element), element, each.at());
    binder
        .inputs()
        .expect(
            each.array(),
            subject.type() == null ? null : Typing.arrayOf(subject.type(), each.at()));
    if (!(array.evaluator() instanceof Constant constant && List.of().equals(constant.value()))) {
      Typing.common(subject.type(), element, each.at());
    }
    if (!each.all()
        && each.operator() == Relop.EQUAL
        && array.evaluator() instanceof Constant constant
        && constant.value() instanceof List<?> items
        && !items.isEmpty()) {
      List<Scalar> sides = new ArrayList<>(List.of(subject));
      items.forEach(item -> sides.add(new Scalar(element, new Constant(item))));
      return membership(sides);
    }
    return truth(
        row -> {
          Object value = subject.evaluator().evaluate(row);
          return array.evaluator().evaluate(row) instanceof List<?> items
              ? Condition.combine(
                  each.all(), items, item -> Values.test(value, each.operator(), item))
              : null;
        },
        List.of(subject, array));
  }
}
