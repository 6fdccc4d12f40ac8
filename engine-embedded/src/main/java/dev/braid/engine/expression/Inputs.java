package dev.braid.engine.expression;

import dev.braid.core.time.Hlc;
import dev.braid.core.type.DataType;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.syntax.Expr;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What one run of a statement takes from outside. Each time is read once, when first needed. */
public final class Inputs {
  private final InstantSource clock;
  private final Supplier<Hlc> resolver;
  private final @Nullable DataType[] parameterTypes;
  private @Nullable Object[] parameters;
  private @Nullable Instant now;
  private @Nullable Hlc resolved;

  /** The parameters start as NULLs, which is enough to describe a statement. */
  public Inputs(int parameterCount, InstantSource clock, Supplier<Hlc> resolver) {
    this.clock = clock;
    this.resolver = resolver;
    this.parameterTypes = new DataType[parameterCount];
    this.parameters = new Object[parameterCount];
  }

  /** For an expression that is stored, and must mean the same whenever it is computed. */
  public static Inputs none() {
    return new Inputs(0, Inputs::noTime, Inputs::noTime);
  }

  @SuppressWarnings("TypeParameterUnusedInFormals") // It never returns.
  private static <T> T noTime() {
    throw ErrorCode.NOT_SUPPORTED.exception(
        "The time at which a statement runs is not supported in a definition, which outlasts it.");
  }

  public void parameters(@Nullable Object[] values) {
    if (values.length != parameterTypes.length) {
      throw ErrorCode.PARAMETER_COUNT.exception(
          "The statement takes "
              + parameterTypes.length
              + " parameter(s), and got "
              + values.length
              + ".");
    }
    parameters = values;
  }

  public @Nullable Object parameter(int index) {
    return parameters[index];
  }

  /** Notes the type that an expression's place asks for, if the expression is a parameter. */
  public void expect(Expr expression, @Nullable DataType type) {
    if (expression instanceof Expr.Parameter parameter
        && parameterTypes[parameter.index()] == null) {
      parameterTypes[parameter.index()] = type;
    }
  }

  public List<@Nullable DataType> parameterTypes() {
    return Arrays.asList(parameterTypes);
  }

  Instant now() {
    if (now == null) {
      now = clock.instant();
    }
    return now;
  }

  Hlc resolved() {
    if (resolved == null) {
      resolved = resolver.get();
    }
    return resolved;
  }
}
