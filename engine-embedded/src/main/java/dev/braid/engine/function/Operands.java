package dev.braid.engine.function;

import dev.braid.core.type.DataType;
import dev.braid.engine.value.Values;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The values that one place in a statement calls a function with. None is NULL. */
final class Operands {
  private final DataType firstType;
  private Object[] values = {};
  private @Nullable String compiledText;
  private @Nullable Object compiled;

  Operands(DataType firstType) {
    this.firstType = firstType;
  }

  void set(Object[] values) {
    this.values = values;
  }

  DataType firstType() {
    return firstType;
  }

  boolean has(int index) {
    return index < values.length;
  }

  Object get(int index) {
    return values[index];
  }

  String text(int index) {
    return (String) values[index];
  }

  String text(int index, String unset) {
    return has(index) ? text(index) : unset;
  }

  int integer(int index) {
    return Values.decimal(values[index]).intValueExact();
  }

  int integer(int index, int unset) {
    return has(index) ? integer(index) : unset;
  }

  double real(int index) {
    return ((Number) values[index]).doubleValue();
  }

  List<?> array(int index) {
    return (List<?>) values[index];
  }

  LocalDateTime utc(int index) {
    return LocalDateTime.ofInstant((Instant) values[index], ZoneOffset.UTC);
  }

  /** An argument as a pattern, compiled again only when it differs from the last row's. */
  <T> T pattern(int index, Class<T> form, Function<String, T> compiler) {
    if (compiled == null || !text(index).equals(compiledText)) {
      compiled = compiler.apply(text(index));
      compiledText = text(index);
    }
    return form.cast(compiled);
  }
}
