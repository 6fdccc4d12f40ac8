package dev.braid.engine.function;

import dev.braid.core.type.DataType;
import dev.braid.engine.value.Kind;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One form of a scalar function. If an argument is NULL, so is the result.
 *
 * @param required how many of the parameters must be given
 * @param result the result's type, from the first argument's
 * @param body throws {@link IllegalArgumentException} or its like for arguments that have no result
 */
record Builtin(
    List<Kind> parameters,
    int required,
    UnaryOperator<DataType> result,
    Function<Operands, @Nullable Object> body) {
  static Builtin of(
      DataType result, Function<Operands, @Nullable Object> body, Kind... parameters) {
    return typed(first -> result, body, parameters);
  }

  static Builtin typed(
      UnaryOperator<DataType> result,
      Function<Operands, @Nullable Object> body,
      Kind... parameters) {
    return new Builtin(List.of(parameters), parameters.length, result, body);
  }

  /** This form, in which only the first parameters must be given. */
  Builtin requiring(int count) {
    return new Builtin(parameters, count, result, body);
  }

  /** A null type is that of a NULL. */
  boolean takes(List<@Nullable DataType> arguments) {
    if (arguments.size() < required || arguments.size() > parameters.size()) {
      return false;
    }
    for (int i = 0; i < arguments.size(); i++) {
      DataType type = arguments.get(i);
      if (type != null && Kind.of(type) != parameters.get(i)) {
        return false;
      }
    }
    return true;
  }

  String signature(String name) {
    StringJoiner text = new StringJoiner(", ", name + "(", ")");
    for (int i = 0; i < parameters.size(); i++) {
      String kind = parameters.get(i).name().toLowerCase(Locale.ROOT);
      text.add(i < required ? kind : "[" + kind + "]");
    }
    return text.toString();
  }
}
