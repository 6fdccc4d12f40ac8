package dev.braid.engine.expression;

import dev.braid.core.type.DataType;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.error.Location;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.value.Conversions;
import dev.braid.engine.value.Kind;
import dev.braid.engine.value.TextLimits;
import dev.braid.engine.value.Typing;
import dev.braid.engine.value.Values;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Binds chains of {@code + - * / % ||}. Whole numbers are computed as BIGINT and never wrap around,
 * and a number that meets an instant counts days.
 */
final class Arithmetic {
  private static final BigDecimal MILLIS_PER_DAY = BigDecimal.valueOf(86_400_000);

  private interface Rule {
    @Nullable Object apply(@Nullable Object left, @Nullable Object right);
  }

  private record Link(@Nullable DataType type, Rule rule, Evaluator operand) {}

  private Arithmetic() {}

  static Scalar bind(Expr.Chain chain, Binder binder) {
    Scalar first = binder.bind(chain.first());
    List<Scalar> operands = new ArrayList<>(List.of(first));
    List<Link> links = new ArrayList<>();
    DataType type = first.type();
    for (Expr.Step step : chain.steps()) {
      boolean joins = step.operator().equals("||");
      DataType expected = joins ? Typing.VARCHAR : Typing.DECIMAL;
      binder.inputs().expect(chain.first(), expected);
      Scalar right = binder.bind(step.operand(), expected);
      Link link = joins ? join(type, right, step.at()) : compute(type, step, right);
      operands.add(right);
      links.add(link);
      type = link.type();
    }
    return Scalar.of(
        type,
        row -> {
          Object value = first.evaluator().evaluate(row);
          for (Link link : links) {
            value = link.rule().apply(value, link.operand().evaluate(row));
          }
          return value;
        },
        operands);
  }

  /** As the empty string is NULL, a NULL adds nothing to a text. */
  private static Link join(@Nullable DataType leftType, Scalar operand, Location at) {
    DataType left = leftType == null ? operand.shownType() : leftType;
    DataType right = operand.type() == null ? left : operand.type();
    if (left.array() || right.array()) {
      DataType type =
          Typing.arrayOf(Typing.common(left.elementType(), right.elementType(), at), at);
      return new Link(
          type, (a, b) -> Conversions.convert(joinArrays(a, b), type, at), operand.evaluator());
    }
    return new Link(
        Typing.VARCHAR,
        (a, b) -> {
          String text = (a == null ? "" : left.format(a)) + (b == null ? "" : right.format(b));
          TextLimits.requireFits(text.length());
          return text.isEmpty() ? null : text;
        },
        operand.evaluator());
  }

  /** Joins arrays and single elements. A NULL adds nothing. */
  private static @Nullable Object joinArrays(@Nullable Object left, @Nullable Object right) {
    List<@Nullable Object> items = new ArrayList<>();
    for (Object side : Arrays.asList(left, right)) {
      if (side instanceof List<?> array) {
        items.addAll(array);
      } else if (side != null) {
        items.add(side);
      }
    }
    return left == null && right == null ? null : items;
  }

  private static Link compute(@Nullable DataType leftType, Expr.Step step, Scalar operand) {
    DataType left = leftType == null ? Typing.INTEGER : leftType;
    DataType right = operand.type() == null ? Typing.INTEGER : operand.type();
    if (leftType == null && Kind.of(right) == Kind.INSTANT && step.operator().equals("-")) {
      left = right;
    }
    char operator = step.operator().charAt(0);
    DataType type;
    BinaryOperator<Object> rule;
    switch (Kind.of(left) + step.operator() + Kind.of(right)) {
      case "NUMBER+NUMBER", "NUMBER-NUMBER", "NUMBER*NUMBER", "NUMBER/NUMBER", "NUMBER%NUMBER" -> {
        type = Typing.promoted(left, right);
        rule = numbers(type, operator, step.at());
      }
      case "INSTANT+NUMBER", "INSTANT-NUMBER" -> {
        type = left;
        rule =
            (a, b) -> operator == '+' ? ((Instant) a).plus(days(b)) : ((Instant) a).minus(days(b));
      }
      case "NUMBER+INSTANT" -> {
        type = right;
        rule = (a, b) -> ((Instant) b).plus(days(a));
      }
      case "INSTANT-INSTANT" -> {
        type = Typing.DECIMAL;
        rule =
            (a, b) ->
                Conversions.millis((Instant) a)
                    .subtract(Conversions.millis((Instant) b))
                    .divide(MILLIS_PER_DAY, Conversions.PRECISION);
      }
      default ->
          throw ErrorCode.TYPE_MISMATCH.at(
              step.at(), "Type mismatch: there is no " + left + " " + operator + " " + right + ".");
    }
    // A NULL plus a number might be a number or an instant, so it still has no type.
    boolean open =
        leftType == null && Kind.of(right) == Kind.NUMBER && (operator == '+' || operator == '-');
    return new Link(open ? null : type, checked(rule, type, step.at()), operand.evaluator());
  }

  private static Rule checked(BinaryOperator<Object> rule, DataType type, Location at) {
    return (left, right) -> {
      try {
        return left == null || right == null
            ? null
            : Conversions.convert(rule.apply(left, right), type, at);
      } catch (ArithmeticException | NumberFormatException | DateTimeException e) {
        throw ErrorCode.OUT_OF_RANGE.at(at, "The result is out of range for " + type + ".");
      }
    };
  }

  private static Duration days(Object number) {
    return Conversions.duration(Values.decimal(number).multiply(MILLIS_PER_DAY));
  }

  private static BinaryOperator<Object> numbers(DataType type, char operator, Location at) {
    boolean whole = type.equals(Typing.BIGINT);
    boolean floating = type.equals(Typing.DOUBLE);
    return (left, right) -> {
      Number a = (Number) left;
      Number b = (Number) right;
      if ((operator == '/' || operator == '%') && Values.compare(b, 0) == 0) {
        throw ErrorCode.DIVISION_BY_ZERO.at(at, "Division by zero.");
      } else if (whole) {
        return whole(a.longValue(), operator, b.longValue());
      } else if (floating) {
        return floating(a.doubleValue(), operator, b.doubleValue());
      }
      return decimal(Values.decimal(a), operator, Values.decimal(b));
    };
  }

  private static long whole(long a, char operator, long b) {
    return switch (operator) {
      case '+' -> Math.addExact(a, b);
      case '-' -> Math.subtractExact(a, b);
      case '*' -> Math.multiplyExact(a, b);
      case '/' -> b == -1 ? Math.negateExact(a) : a / b;
      default -> a % b;
    };
  }

  private static double floating(double a, char operator, double b) {
    double result =
        switch (operator) {
          case '+' -> a + b;
          case '-' -> a - b;
          case '*' -> a * b;
          case '/' -> a / b;
          default -> a % b;
        };
    return result == 0 ? 0 : result;
  }

  private static BigDecimal decimal(BigDecimal a, char operator, BigDecimal b) {
    return switch (operator) {
      case '+' -> a.add(b);
      case '-' -> a.subtract(b);
      case '*' -> a.multiply(b);
      case '/' -> a.divide(b, Conversions.PRECISION);
      default -> a.remainder(b);
    };
  }
}
