package dev.braid.engine.function;

import dev.braid.core.type.DataType;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.value.Conversions;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** One place at which a statement calls a function. For one thread at a time. */
public final class Invocation {
  private final Expr.Call call;
  private final Builtin form;
  private final DataType type;
  private final Operands operands;

  Invocation(Expr.Call call, Builtin form, @Nullable DataType firstArgument) {
    this.call = call;
    this.form = form;
    DataType first = Objects.requireNonNullElse(firstArgument, form.parameters().get(0).widest());
    type = form.result().apply(first);
    operands = new Operands(first);
  }

  /** That of the result. */
  public DataType type() {
    return type;
  }

  public DataType parameterType(int index) {
    return form.parameters().get(index).widest();
  }

  public @Nullable Object apply(@Nullable Object[] arguments) {
    if (Arrays.asList(arguments).contains(null)) {
      return null;
    }
    operands.set(arguments);
    try {
      return Conversions.convert(form.body().apply(operands), type, call.at());
    } catch (EngineException e) {
      throw e.at(call.at());
    } catch (IllegalArgumentException
        | ArithmeticException
        | DateTimeException
        | JacksonException e) {
      // The cause is left out, as its message may quote a row's value.
      throw ErrorCode.ILLEGAL_DATA.at(
          call.at(),
          form.signature(call.name())
              + " has no result for these values. Check their form and range.");
    }
  }
}
