package dev.braid.engine.expression;

import static com.google.common.base.Preconditions.checkArgument;

import dev.braid.core.type.DataType;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.error.Location;
import dev.braid.engine.value.Conversions;
import dev.braid.engine.value.Kind;
import dev.braid.engine.value.Typing;
import dev.braid.engine.value.Values;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Binds CAST, which allows more than a column would take. */
final class Casts {
  private Casts() {}

  static Scalar bind(Scalar operand, DataType target, Location at) {
    DataType source = operand.shownType();
    if (operand.type() != null && !isCastable(source, target)) {
      throw ErrorCode.TYPE_MISMATCH.at(
          at, "Type mismatch: " + source + " cannot be cast to " + target + ".");
    }
    Evaluator value = operand.evaluator();
    return Scalar.of(
        target, row -> cast(value.evaluate(row), source, target, at), List.of(operand));
  }

  private static boolean isCastable(DataType source, DataType target) {
    Kind from = Kind.of(source);
    Kind to = Kind.of(target);
    if (to == Kind.ARRAY) {
      return from == Kind.ARRAY && isCastable(source.elementType(), target.elementType());
    }
    return from == to
        || from == Kind.TEXT
        || to == Kind.TEXT
        || EnumSet.of(from, to).equals(EnumSet.of(Kind.NUMBER, Kind.INSTANT));
  }

  private static @Nullable Object cast(
      @Nullable Object value, DataType source, DataType target, Location at) {
    if (value == null) {
      return null;
    }
    try {
      Object cast =
          switch (Kind.of(target)) {
            case TEXT -> source.format(value);
            case NUMBER -> number(value, target);
            case BOOLEAN -> value instanceof String text ? truth(text) : value;
            case INSTANT ->
                value instanceof Number millis
                    ? Instant.EPOCH.plus(Conversions.duration(Values.decimal(millis)))
                    : value;
            case ARRAY ->
                ((List<?>) value)
                    .stream()
                        .map(item -> cast(item, source.elementType(), target.elementType(), at))
                        .toList();
            case BYTES -> value;
          };
      return Conversions.convert(cast, target, at);
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw ErrorCode.ILLEGAL_DATA.at(
          at, "The " + source + " value has no meaning as " + target + ".");
    }
  }

  private static Object number(Object value, DataType target) {
    Object number = value;
    if (value instanceof String text) {
      number = Conversions.parseNumber(text);
    } else if (value instanceof Instant instant) {
      number =
          Typing.isWhole(target) ? (Object) instant.toEpochMilli() : Conversions.millis(instant);
    }
    return Typing.isWhole(target) && !Values.isWhole(number)
        ? Values.decimal(number).setScale(0, RoundingMode.HALF_UP)
        : number;
  }

  private static boolean truth(String text) {
    String word = text.strip().toLowerCase(Locale.ROOT);
    checkArgument(word.equals("true") || word.equals("false"));
    return word.equals("true");
  }
}
