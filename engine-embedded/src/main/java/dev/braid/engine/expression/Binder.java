package dev.braid.engine.expression;

import dev.braid.core.type.DataType;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.error.Location;
import dev.braid.engine.expression.Evaluator.Constant;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.value.Kind;
import dev.braid.engine.value.Typing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks an expression's names and types, and makes its evaluator. */
public final class Binder {
  private final Names names;
  private final Inputs inputs;

  public Binder(Names names, Inputs inputs) {
    this.names = names;
    this.inputs = inputs;
  }

  public Names names() {
    return names;
  }

  public Inputs inputs() {
    return inputs;
  }

  public Scalar bind(Expr expression) {
    Scalar named = names.resolve(expression, this);
    Location at = expression.at();
    if (named != null) {
      return named;
    } else if (expression instanceof Expr.Literal literal) {
      return Scalar.constant(literal.value(), at);
    } else if (expression instanceof Expr.Parameter parameter) {
      return Scalar.constant(inputs.parameter(parameter.index()), at);
    } else if (expression instanceof Expr.Call call) {
      return Functions.bind(call, this);
    } else if (expression instanceof Expr.Chain chain) {
      return Arithmetic.bind(chain, this);
    } else if (expression instanceof Expr.Cast cast) {
      return Casts.bind(bind(cast.operand(), cast.type()), cast.type(), at);
    } else if (expression instanceof Expr.Case choice) {
      return choice(choice);
    } else if (expression instanceof Expr.ArrayOf array) {
      return array(array);
    } else if (expression instanceof Expr.RowOf) {
      throw ErrorCode.TYPE_MISMATCH.at(
          at, "A row value can only be compared with rows of its length.");
    }
    return new Predicates(this).bind(expression);
  }

  /** Binds an expression in a place that asks for a type, which its value need not have. */
  public Scalar bind(Expr expression, @Nullable DataType expected) {
    inputs.expect(expression, expected);
    return bind(expression);
  }

  /** Binds an expression that must be BOOLEAN. */
  public Scalar condition(Expr expression) {
    Scalar condition = bind(expression, Typing.BOOLEAN);
    condition.require(Kind.BOOLEAN, "a condition", expression.at());
    return condition;
  }

  /** The value of an expression that names no column. */
  public @Nullable Object value(Expr expression, @Nullable DataType expected) {
    inputs.expect(expression, expected);
    if (expression instanceof Expr.Parameter parameter) {
      return inputs.parameter(parameter.index());
    }
    return expression instanceof Expr.Literal literal
        ? literal.value()
        : bind(expression).evaluator().evaluate(Tuple.EMPTY);
  }

  /** Binds expressions that must have a common type, and converts them to it. */
  List<Scalar> alike(List<Expr> expressions, Location at) {
    List<Scalar> values = new ArrayList<>();
    for (Expr expression : expressions) {
      values.add(bind(expression));
    }
    DataType type = Scalar.commonType(values, at);
    expressions.forEach(expression -> inputs.expect(expression, type));
    return values.stream().map(value -> value.as(type, at)).toList();
  }

  private Scalar array(Expr.ArrayOf array) {
    List<Scalar> items = alike(array.items(), array.at());
    Evaluator.Several values = new Evaluator.Several(Scalar.evaluators(items));
    return Scalar.of(
        Typing.arrayOf(items.isEmpty() ? null : items.get(0).type(), array.at()),
        row -> Collections.unmodifiableList(Arrays.asList(values.evaluate(row))),
        items);
  }

  private Scalar choice(Expr.Case choice) {
    List<Scalar> tested = new ArrayList<>();
    if (choice.operand() == null) {
      tested.add(new Scalar(Typing.BOOLEAN, new Constant(true)));
      for (Expr condition : choice.conditions()) {
        tested.add(condition(condition));
      }
    } else {
      tested.addAll(new Predicates(this).compared(choice.operand(), choice.conditions()));
    }
    List<Expr> results = new ArrayList<>(choice.results());
    results.add(choice.otherwise());
    List<Scalar> values = alike(results, choice.at());
    Choice evaluator =
        new Choice(
            tested.get(0).evaluator(),
            Scalar.evaluators(tested.subList(1, tested.size())),
            Scalar.evaluators(values));
    tested.addAll(values);
    return Scalar.of(values.get(0).type(), evaluator, tested);
  }
}
