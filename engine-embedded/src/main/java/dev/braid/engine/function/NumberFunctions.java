package dev.braid.engine.function;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.braid.engine.value.Kind.INSTANT;
import static dev.braid.engine.value.Kind.NUMBER;
import static dev.braid.engine.value.Kind.TEXT;
import static dev.braid.engine.value.Typing.DECIMAL;
import static dev.braid.engine.value.Typing.DOUBLE;

import com.google.common.collect.Multimap;
import dev.braid.core.type.DataType;
import dev.braid.engine.syntax.SyntaxLimits;
import dev.braid.engine.value.Conversions;
import dev.braid.engine.value.Typing;
import dev.braid.engine.value.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.ParsePosition;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;

/** The functions on numbers. */
final class NumberFunctions {
  /** ROUND and its like, which also serve instants. */
  static final Map<String, RoundingMode> ROUNDINGS =
      Map.of(
          "ROUND", RoundingMode.HALF_UP,
          "CEIL", RoundingMode.CEILING,
          "FLOOR", RoundingMode.FLOOR,
          "TRUNC", RoundingMode.DOWN);

  /** Past the digits of any number, on either side of the point. */
  private static final int MAX_SCALE = 500;

  private NumberFunctions() {}

  static void addTo(Multimap<String, Builtin> all) {
    all.put("ABS", Builtin.typed(NumberFunctions::widened, NumberFunctions::absolute, NUMBER));
    all.put(
        "SIGN",
        Builtin.of(Typing.INTEGER, in -> Integer.signum(Values.compare(in.get(0), 0)), NUMBER));
    all.put("SQRT", real(StrictMath::sqrt));
    all.put("CBRT", real(StrictMath::cbrt));
    all.put("EXP", real(StrictMath::exp));
    all.put("LN", real(StrictMath::log));
    all.put(
        "LOG",
        Builtin.of(
                DOUBLE,
                in -> StrictMath.log10(in.real(0)) / (in.has(1) ? StrictMath.log10(in.real(1)) : 1),
                NUMBER,
                NUMBER)
            .requiring(1));
    all.put(
        "POWER", Builtin.of(DOUBLE, in -> StrictMath.pow(in.real(0), in.real(1)), NUMBER, NUMBER));
    ROUNDINGS.forEach(
        (name, mode) ->
            all.put(
                name,
                Builtin.typed(NumberFunctions::widened, in -> round(in, mode), NUMBER, NUMBER)
                    .requiring(1)));
    all.put("TO_NUMBER", Builtin.of(DECIMAL, NumberFunctions::parse, TEXT, TEXT).requiring(1));
    all.put(
        "TO_NUMBER", Builtin.of(DECIMAL, in -> Conversions.millis((Instant) in.get(0)), INSTANT));
    all.put(
        "TO_CHAR", Builtin.of(Typing.VARCHAR, NumberFunctions::format, NUMBER, TEXT).requiring(1));
  }

  private static DataType widened(DataType type) {
    return Typing.promoted(type, type);
  }

  private static Builtin real(DoubleUnaryOperator function) {
    return Builtin.of(DOUBLE, in -> function.applyAsDouble(in.real(0)), NUMBER);
  }

  private static Object absolute(Operands in) {
    return Values.isFloating(in.get(0))
        ? (Object) Math.abs(in.real(0))
        : Values.decimal(in.get(0)).abs();
  }

  private static Object round(Operands in, RoundingMode mode) {
    if (Values.isFloating(in.get(0)) && !Double.isFinite(in.real(0))) {
      return in.get(0);
    }
    int scale = Math.max(-MAX_SCALE, Math.min(MAX_SCALE, in.integer(1, 0)));
    BigDecimal number = Values.decimal(in.get(0));
    return scale >= number.scale() ? number : number.setScale(scale, mode);
  }

  private static Object parse(Operands in) {
    if (!in.has(1)) {
      return Conversions.parseNumber(in.text(0));
    }
    checkArgument(in.text(0).length() <= SyntaxLimits.WORD);
    ParsePosition position = new ParsePosition(0);
    Number number =
        in.pattern(1, DecimalFormat.class, NumberFunctions::pattern).parse(in.text(0), position);
    checkArgument(position.getIndex() == in.text(0).length());
    return number;
  }

  private static String format(Operands in) {
    return in.has(1)
        ? in.pattern(1, DecimalFormat.class, NumberFunctions::pattern).format(in.get(0))
        : pattern("#,##0.###").format(in.get(0));
  }

  private static DecimalFormat pattern(String text) {
    DecimalFormat format = new DecimalFormat(text, DecimalFormatSymbols.getInstance(Locale.US));
    format.setParseBigDecimal(true);
    return format;
  }
}
