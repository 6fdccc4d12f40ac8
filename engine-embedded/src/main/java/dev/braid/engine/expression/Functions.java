package dev.braid.engine.expression;

import com.google.common.collect.Sets;
import dev.braid.core.type.DataType;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.error.Location;
import dev.braid.engine.expression.Evaluator.Constant;
import dev.braid.engine.function.Invocation;
import dev.braid.engine.function.Library;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.value.Typing;
import dev.braid.engine.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds calls of scalar functions. */
public final class Functions {
  /** The functions that {@link #bind} knows itself, with how many arguments each takes at least. */
  private static final Map<String, Integer> SPECIAL =
      Map.ofEntries(
          Map.entry("NOW", 0),
          Map.entry("CURRENT_DATE", 0),
          Map.entry("CURRENT_TIME", 0),
          Map.entry("CURRENT_TIMESTAMP", 0),
          Map.entry("RESOLVED_TIMESTAMP", 0),
          Map.entry("COALESCE", 1),
          Map.entry("NULLIF", 2),
          Map.entry("MOD", 2),
          Map.entry("ARRAY_APPEND", 2),
          Map.entry("ARRAY_PREPEND", 2),
          Map.entry("ARRAY_CAT", 2));

  private Functions() {}

  public static Set<String> names() {
    return Sets.union(SPECIAL.keySet(), Library.names());
  }

  public static boolean exists(String name) {
    return SPECIAL.containsKey(name) || Library.names().contains(name);
  }

  static Scalar bind(Expr.Call call, Binder binder) {
    List<Expr> arguments = call.arguments();
    Location at = call.at();
    Integer arity = SPECIAL.get(call.name());
    if (call.distinct()) {
      throw ErrorCode.SYNTAX.at(
          at, "Only an aggregate takes DISTINCT, and " + call.name() + " is none.");
    } else if (arity == null) {
      return builtin(call, binder);
    } else if (arguments.size() != arity
        && !(call.name().equals("COALESCE") && arguments.size() > arity)) {
      throw ErrorCode.FUNCTION_UNDEFINED.at(at, call.name() + " takes " + arity + " argument(s).");
    }
    DataType clock = clockType(call);
    if (clock != null) {
      return new Scalar(clock, new Constant(clock.coerce(binder.inputs().now())));
    }
    return switch (call.name()) {
      case "RESOLVED_TIMESTAMP" -> Scalar.constant(binder.inputs().resolved().value(), at);
      case "COALESCE" -> coalesce(binder.alike(arguments, at));
      case "NULLIF" ->
          nullIf(new Predicates(binder).compared(arguments.get(0), arguments.subList(1, 2)), at);
      case "MOD" -> operator(arguments.get(0), "%", arguments.get(1), binder);
      case "ARRAY_APPEND" ->
          operator(arguments.get(0), "||", new Expr.ArrayOf(arguments.subList(1, 2), at), binder);
      case "ARRAY_PREPEND" ->
          operator(new Expr.ArrayOf(arguments.subList(0, 1), at), "||", arguments.get(1), binder);
      default -> operator(arguments.get(0), "||", arguments.get(1), binder);
    };
  }

  /** The type in which an expression gives the time now, or null if it is no such call. */
  public static @Nullable DataType clockType(Expr expression) {
    if (!(expression instanceof Expr.Call call && call.arguments().isEmpty())) {
      return null;
    }
    return switch (call.name()) {
      case "NOW", "CURRENT_DATE" -> Typing.DATE;
      case "CURRENT_TIME" -> Typing.TIME;
      case "CURRENT_TIMESTAMP" -> Typing.TIMESTAMP;
      default -> null;
    };
  }

  private static Scalar operator(Expr left, String operator, Expr right, Binder binder) {
    Expr.Step step = new Expr.Step(operator, right, right.at());
    return Arithmetic.bind(new Expr.Chain(left, List.of(step), left.at()), binder);
  }

  private static Scalar coalesce(List<Scalar> values) {
    return Scalar.of(
        values.get(0).type(),
        row -> {
          for (Scalar value : values) {
            Object result = value.evaluator().evaluate(row);
            if (result != null) {
              return result;
            }
          }
          return null;
        },
        values);
  }

  private static Scalar nullIf(List<Scalar> sides, Location at) {
    return Scalar.of(
        sides.get(0).type(),
        row -> {
          Object value = sides.get(0).evaluator().evaluate(row);
          if (value instanceof Object[]) {
            throw ErrorCode.TYPE_MISMATCH.at(at, "NULLIF takes values, not rows.");
          }
          return Values.compare(value, sides.get(1).evaluator().evaluate(row)) == 0 ? null : value;
        },
        sides);
  }

  private static Scalar builtin(Expr.Call call, Binder binder) {
    List<Scalar> arguments = new ArrayList<>();
    for (Expr argument : call.arguments()) {
      arguments.add(binder.bind(argument));
    }
    Invocation function =
        Library.find(call, arguments.stream().<@Nullable DataType>map(Scalar::type).toList());
    for (int i = 0; i < arguments.size(); i++) {
      binder.inputs().expect(call.arguments().get(i), function.parameterType(i));
    }
    Evaluator.Several values = new Evaluator.Several(Scalar.evaluators(arguments));
    return Scalar.of(function.type(), row -> function.apply(values.evaluate(row)), arguments);
  }
}
