package dev.braid.engine.expression;

import dev.braid.core.type.DataType;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.error.Location;
import dev.braid.engine.expression.Evaluator.Constant;
import dev.braid.engine.value.Conversions;
import dev.braid.engine.value.Kind;
import dev.braid.engine.value.Typing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A bound expression.
 *
 * @param type null for a NULL that has no type
 */
public record Scalar(@Nullable DataType type, Evaluator evaluator) {
  /**
   * An expression of some operands, computed now if they are all constant. One that fails is left
   * for later, as a CASE may never ask for it.
   */
  static Scalar of(@Nullable DataType type, Evaluator evaluator, List<Scalar> operands) {
    if (operands.stream().allMatch(Scalar::isConstant)) {
      try {
        return new Scalar(type, new Constant(evaluator.evaluate(Tuple.EMPTY)));
      } catch (EngineException e) {
        return new Scalar(type, evaluator);
      }
    }
    return new Scalar(type, evaluator);
  }

  static Scalar constant(@Nullable Object value, Location at) {
    DataType type = Typing.typeOf(value, at);
    return new Scalar(
        type, new Constant(type == null ? null : Conversions.convert(value, type, at)));
  }

  public static List<Evaluator> evaluators(List<Scalar> scalars) {
    return scalars.stream().map(Scalar::evaluator).toList();
  }

  static @Nullable DataType commonType(List<Scalar> values, Location at) {
    DataType type = null;
    for (Scalar value : values) {
      type = Typing.common(type, value.type(), at);
    }
    return type;
  }

  /** Checks that it is of one kind, or is NULL. */
  void require(Kind kind, String user, Location at) {
    if (type != null && Kind.of(type) != kind) {
      throw ErrorCode.TYPE_MISMATCH.at(
          at,
          "Type mismatch: "
              + user
              + " needs a value of the "
              + kind
              + " kind, and got "
              + type
              + ".");
    }
  }

  boolean isConstant() {
    return evaluator instanceof Constant;
  }

  /** The type that a client sees. */
  public DataType shownType() {
    return type == null ? Typing.VARCHAR : type;
  }

  /** This with another type, to which its values are converted. */
  Scalar as(@Nullable DataType target, Location at) {
    return target == null || target.equals(type)
        ? this
        : of(
            target, row -> Conversions.convert(evaluator.evaluate(row), target, at), List.of(this));
  }
}
