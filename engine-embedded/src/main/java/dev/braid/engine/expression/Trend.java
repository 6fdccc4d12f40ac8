package dev.braid.engine.expression;

import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.value.Kind;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Proves from a condition's form that the passing of time cannot make it false again. */
public final class Trend {
  private static final Set<String> ORDER_KEEPING =
      Set.of("CEIL", "FLOOR", "ROUND", "TRUNC", "TO_NUMBER");

  private final Predicate<Expr> usesClock;

  private Trend(Predicate<Expr> usesClock) {
    this.usesClock = usesClock;
  }

  public static void requireRising(Expr condition, Predicate<Expr> usesClock) {
    new Trend(usesClock).require(condition, true);
  }

  /** Checks that a value never falls as time passes, or never rises. FALSE is less than TRUE. */
  private void require(Expr value, boolean rising) {
    if (!usesClock.test(value) || (rising && Functions.clockType(value) != null)) {
      return;
    }
    if (value instanceof Expr.Logic logic) {
      logic.operands().forEach(operand -> require(operand, rising));
    } else if (value instanceof Expr.Not not) {
      require(not.operand(), !rising);
    } else if (value instanceof Expr.Compare compare
        && compare.operator().holds(1) != compare.operator().holds(-1)) {
      boolean greater = compare.operator().holds(1);
      require(compare.left(), rising == greater);
      require(compare.right(), rising != greater);
    } else if (value instanceof Expr.Chain chain) {
      require(chain.first(), rising);
      chain.steps().forEach(step -> require(step, rising));
    } else if (value instanceof Expr.Cast cast
        && Set.of(Kind.NUMBER, Kind.INSTANT).contains(Kind.of(cast.type()))) {
      require(cast.operand(), rising);
    } else if (value instanceof Expr.Call call
        && ORDER_KEEPING.contains(call.name())
        && call.arguments().stream().skip(1).noneMatch(usesClock)) {
      require(call.arguments().get(0), rising);
    } else if (value instanceof Expr.Case choice
        && Stream.concat(Stream.ofNullable(choice.operand()), choice.conditions().stream())
            .noneMatch(usesClock)) {
      choice.results().forEach(result -> require(result, rising));
      require(choice.otherwise(), rising);
    } else {
      throw refusal();
    }
  }

  private void require(Expr.Step step, boolean rising) {
    if (step.operator().equals("+") || step.operator().equals("-")) {
      require(step.operand(), rising == step.operator().equals("+"));
    } else if (!Set.of("*", "/").contains(step.operator())
        || !(step.operand() instanceof Expr.Literal literal
            && literal.value() instanceof Number factor
            && factor.doubleValue() > 0)) {
      throw refusal();
    }
  }

  private static EngineException refusal() {
    return ErrorCode.NOT_SUPPORTED.exception(
        "A condition that time could make false again is not supported. Compare the time with a deadline, as in EXPIRES_AT < NOW().");
  }
}
