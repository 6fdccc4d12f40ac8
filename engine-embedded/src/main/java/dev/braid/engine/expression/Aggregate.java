package dev.braid.engine.expression;

import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.schema.Cells;
import dev.braid.core.type.DataType;
import dev.braid.core.type.SqlType;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.error.Location;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.syntax.Relop;
import dev.braid.engine.value.Conversions;
import dev.braid.engine.value.Kind;
import dev.braid.engine.value.Typing;
import dev.braid.engine.value.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One use of COUNT, SUM, MIN, MAX or AVG. All of them skip NULLs. */
public record Aggregate(
    DataType type, boolean distinct, Evaluator argument, Supplier<Accumulator> accumulators) {
  /** Phoenix cuts a mean after this many places, or those of its argument if they are more. */
  private static final int MEAN_SCALE = 4;

  /** The state of an aggregate for one group. */
  public interface Accumulator {
    void add(Object value);

    @Nullable Object result();

    void write(ByteSink out);

    /** Adds all that another had, from what that wrote. */
    void absorb(ByteCursor in);

    /** The one of the added values that it holds on to, if any. */
    default @Nullable Object kept() {
      return null;
    }
  }

  /** The binder is that of the rows that are aggregated. */
  public static Aggregate bind(Expr.Call call, Binder rows) {
    Location at = call.at();
    if (call.arguments().size() != 1) {
      throw ErrorCode.SYNTAX.at(at, call.name() + " takes one argument.");
    }
    Scalar argument = rows.bind(call.arguments().get(0));
    DataType type;
    Supplier<Accumulator> accumulators;
    switch (call.name()) {
      case "COUNT" -> {
        type = Typing.BIGINT;
        accumulators = Count::new;
      }
      case "MIN", "MAX" -> {
        type = argument.shownType();
        accumulators =
            () -> new Extreme(type, call.name().equals("MAX") ? Relop.GREATER : Relop.LESS);
      }
      default -> {
        argument.require(Kind.NUMBER, call.name(), at);
        boolean mean = call.name().equals("AVG");
        type = totalType(argument.type() == null ? Typing.INTEGER : argument.type(), mean);
        accumulators =
            () -> new Total(type, mean, Math.max(MEAN_SCALE, argument.shownType().scale()), at);
      }
    }
    return new Aggregate(type, call.distinct(), argument.evaluator(), accumulators);
  }

  private static DataType totalType(DataType summed, boolean mean) {
    if (Typing.isFloating(summed)) {
      return Typing.DOUBLE;
    } else if (!mean && summed.scale() != DataType.UNSET) {
      return new DataType(
          SqlType.DECIMAL, Conversions.PRECISION.getPrecision(), summed.scale(), false);
    }
    return !mean && Typing.isWhole(summed) ? Typing.BIGINT : Typing.DECIMAL;
  }

  private static final class Count implements Accumulator {
    private long count;

    @Override
    public void add(Object value) {
      count++;
    }

    @Override
    public Object result() {
      return count;
    }

    @Override
    public void write(ByteSink out) {
      out.putVarint(count);
    }

    @Override
    public void absorb(ByteCursor in) {
      count += in.varint();
    }
  }

  private static final class Extreme implements Accumulator {
    private final DataType type;
    private final Relop better;
    private @Nullable Object best;

    Extreme(DataType type, Relop better) {
      this.type = type;
      this.better = better;
    }

    @Override
    public void add(Object value) {
      if (best == null || better.holds(Values.compare(value, best))) {
        best = value;
      }
    }

    @Override
    public @Nullable Object result() {
      return best;
    }

    @Override
    public @Nullable Object kept() {
      return best;
    }

    @Override
    public void write(ByteSink out) {
      Cells.write(type, best, out);
    }

    @Override
    public void absorb(ByteCursor in) {
      Optional.ofNullable(Cells.read(type, in)).ifPresent(this::add);
    }
  }

  /** Exact for all but floating numbers, so that only the end result can be out of range. */
  private static final class Total implements Accumulator {
    private final DataType type;
    private final boolean mean;
    private final int meanScale;
    private final Location at;
    private BigDecimal exact = BigDecimal.ZERO;
    private double floating;
    private long count;

    Total(DataType type, boolean mean, int meanScale, Location at) {
      this.type = type;
      this.mean = mean;
      this.meanScale = meanScale;
      this.at = at;
    }

    @Override
    public void add(Object value) {
      count++;
      if (Values.isFloating(value)) {
        floating += ((Number) value).doubleValue();
      } else {
        exact = exact.add(Values.decimal(value));
      }
    }

    @Override
    public void write(ByteSink out) {
      out.putVarint(count);
      if (Typing.isFloating(type)) {
        out.putFixed(Double.doubleToLongBits(floating), Long.BYTES);
      } else {
        out.putText(exact.toString());
      }
    }

    @Override
    public void absorb(ByteCursor in) {
      count += in.varint();
      if (Typing.isFloating(type)) {
        floating += Double.longBitsToDouble(in.fixed(Long.BYTES));
      } else {
        exact = exact.add(new BigDecimal(in.text()));
      }
    }

    @Override
    public @Nullable Object result() {
      if (count == 0) {
        return null;
      } else if (Typing.isFloating(type)) {
        return mean ? floating / count : floating;
      } else if (Typing.isWhole(type) && exact.toBigInteger().bitLength() >= Long.SIZE) {
        throw ErrorCode.OUT_OF_RANGE.at(
            at, "The sum is out of range for BIGINT. CAST its argument to DECIMAL.");
      }
      return Conversions.convert(
          mean ? exact.divide(BigDecimal.valueOf(count), meanScale, RoundingMode.DOWN) : exact,
          type,
          at);
    }
  }
}
