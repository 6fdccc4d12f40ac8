package dev.braid.engine.expression;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.braid.core.type.DataType;
import dev.braid.core.type.ValueException;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.error.Location;
import dev.braid.engine.syntax.SyntaxLimits;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Changes a value's type, and says where in the statement that failed. */
public final class Conversions {
  /** Phoenix's precision for a DECIMAL that declares none. */
  static final MathContext PRECISION = new MathContext(38, RoundingMode.HALF_UP);

  private Conversions() {}

  /** As a column of the type would take the value, but that a long fraction is rounded. */
  public static @Nullable Object convert(@Nullable Object value, DataType type, Location at) {
    try {
      return type.coerce(value instanceof BigDecimal decimal ? decimal.round(PRECISION) : value);
    } catch (ValueException e) {
      throw EngineException.of(e, "Cannot make " + type).at(at);
    }
  }

  /**
   * A value of a type such that no other lies between it and the given one, or null if the given
   * one is beyond the type.
   */
  public static @Nullable Object nearest(Object value, DataType type) {
    try {
      return type.coerce(
          Typing.isWhole(type) && !Values.isWhole(value)
              ? Values.decimal(value).setScale(0, RoundingMode.DOWN)
              : value);
    } catch (ValueException | NumberFormatException e) {
      return null;
    }
  }

  /** Whether two types hold the same kind of values, such as numbers or arrays of text. */
  public static boolean areAlike(DataType one, DataType other) {
    return (one.array() && other.array())
        ? areAlike(one.elementType(), other.elementType())
        : Kind.of(one) == Kind.of(other);
  }

  static Scalar cast(Scalar operand, DataType target, Location at) {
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
                    ? Instant.EPOCH.plus(duration(Values.decimal(millis)))
                    : value;
            case ARRAY ->
                ((List<?>) value)
                    .stream()
                        .map(item -> cast(item, source.elementType(), target.elementType(), at))
                        .toList();
            case BYTES -> value;
          };
      return convert(cast, target, at);
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw ErrorCode.ILLEGAL_DATA.at(
          at, "The " + source + " value has no meaning as " + target + ".");
    }
  }

  private static Object number(Object value, DataType target) {
    Object number = value;
    if (value instanceof String text) {
      number = parseNumber(text);
    } else if (value instanceof Instant instant) {
      number = Typing.isWhole(target) ? (Object) instant.toEpochMilli() : millis(instant);
    }
    return Typing.isWhole(target) && !Values.isWhole(number)
        ? Values.decimal(number).setScale(0, RoundingMode.HALF_UP)
        : number;
  }

  /**
   * Throws {@link IllegalArgumentException} for text that is no number, or none that DECIMAL holds.
   */
  static Object parseNumber(String text) {
    checkArgument(text.length() <= SyntaxLimits.WORD);
    return requireNonNull(Typing.DECIMAL.coerce(new BigDecimal(text.strip(), PRECISION)));
  }

  private static boolean truth(String text) {
    String word = text.strip().toLowerCase(Locale.ROOT);
    checkArgument(word.equals("true") || word.equals("false"));
    return word.equals("true");
  }

  /** Since the epoch, with nanoseconds as the fraction. */
  static BigDecimal millis(Instant instant) {
    return BigDecimal.valueOf(instant.getEpochSecond(), -3)
        .add(BigDecimal.valueOf(instant.getNano(), 6));
  }

  static Duration duration(BigDecimal millis) {
    BigInteger[] parts =
        millis
            .movePointRight(6)
            .setScale(0, RoundingMode.HALF_UP)
            .toBigIntegerExact()
            .divideAndRemainder(BigInteger.valueOf(1_000_000_000));
    return Duration.ofSeconds(parts[0].longValueExact(), parts[1].longValueExact());
  }
}
