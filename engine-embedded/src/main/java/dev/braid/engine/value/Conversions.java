package dev.braid.engine.value;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.braid.core.type.DataType;
import dev.braid.core.type.ValueException;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.Location;
import dev.braid.engine.syntax.SyntaxLimits;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Changes a value's type, and says where in the statement that failed. */
public final class Conversions {
  /** Phoenix's precision for a DECIMAL that declares none. */
  public static final MathContext PRECISION = new MathContext(38, RoundingMode.HALF_UP);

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

  /**
   * Throws {@link IllegalArgumentException} for text that is no number, or none that DECIMAL holds.
   */
  public static Object parseNumber(String text) {
    checkArgument(text.length() <= SyntaxLimits.WORD);
    return requireNonNull(Typing.DECIMAL.coerce(new BigDecimal(text.strip(), PRECISION)));
  }

  /** Since the epoch, with nanoseconds as the fraction. */
  public static BigDecimal millis(Instant instant) {
    return BigDecimal.valueOf(instant.getEpochSecond(), -3)
        .add(BigDecimal.valueOf(instant.getNano(), 6));
  }

  public static Duration duration(BigDecimal millis) {
    BigInteger[] parts =
        millis
            .movePointRight(6)
            .setScale(0, RoundingMode.HALF_UP)
            .toBigIntegerExact()
            .divideAndRemainder(BigInteger.valueOf(1_000_000_000));
    return Duration.ofSeconds(parts[0].longValueExact(), parts[1].longValueExact());
  }
}
