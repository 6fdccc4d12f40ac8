package dev.braid.engine.value;

import dev.braid.engine.syntax.Relop;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The order of values, across the types of one kind. A row value is an array. */
public final class Values {
  /** A total order for sorting and grouping, in which NULL is least and equals itself. */
  public static final Comparator<@Nullable Object> ORDER = Values::compare;

  private Values() {}

  public static int compare(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return Boolean.compare(left != null, right != null);
    } else if (left instanceof Number number) {
      return compareNumbers(number, (Number) right);
    } else if (left instanceof String) {
      return Typing.VARCHAR.compare(left, right);
    } else if (left instanceof Instant instant) {
      return instant.compareTo((Instant) right);
    } else if (left instanceof Object[] row) {
      return Arrays.compare(row, (Object[]) right, ORDER);
    } else if (left instanceof List<?> items) {
      return compare(items.toArray(), ((List<?>) right).toArray());
    }
    return (left instanceof Boolean ? Typing.BOOLEAN : Typing.VARBINARY).compare(left, right);
  }

  /** SQL's comparison: null if a NULL leaves it open. */
  public static @Nullable Boolean test(
      @Nullable Object left, Relop operator, @Nullable Object right) {
    if (left == null || right == null) {
      return null;
    } else if (!(left instanceof Object[] row)) {
      return operator.holds(compare(left, right));
    } else {
      Object[] other = (Object[]) right;
      boolean open = false;
      for (int i = 0; i < row.length; i++) {
        if (row[i] == null || other[i] == null) {
          open = true;
        } else if (compare(row[i], other[i]) != 0) {
          boolean ordering = operator != Relop.EQUAL && operator != Relop.NOT_EQUAL;
          return (open && ordering) ? null : operator.holds(compare(row[i], other[i]));
        }
      }
      return open ? null : operator.holds(0);
    }
  }

  /** A FLOAT or DOUBLE counts as the decimal that it prints as, so that it equals its literal. */
  private static int compareNumbers(Number left, Number right) {
    if (isWhole(left) && isWhole(right)) {
      return Long.compare(left.longValue(), right.longValue());
    } else if (isFloating(right) && !isFloating(left)) {
      return -compareNumbers(right, left);
    } else if (isFloating(left)) {
      double a = left.doubleValue();
      double b =
          left instanceof Float && !isFloating(right) ? right.floatValue() : right.doubleValue();
      if (a != b) {
        return Double.compare(a, b);
      } else if (isFloating(right)) {
        return 0;
      } else if (Double.isInfinite(a)) {
        return a < 0 ? -1 : 1;
      }
    }
    return decimal(left).compareTo(decimal(right));
  }

  public static boolean isWhole(Object value) {
    return value instanceof Integer
        || value instanceof Long
        || value instanceof Short
        || value instanceof Byte;
  }

  public static boolean isFloating(Object value) {
    return value instanceof Double || value instanceof Float;
  }

  /** Throws {@link NumberFormatException} for NaN and the infinities. */
  public static BigDecimal decimal(Object number) {
    if (number instanceof BigDecimal decimal) {
      return decimal;
    }
    return isWhole(number)
        ? BigDecimal.valueOf(((Number) number).longValue())
        : new BigDecimal(number.toString());
  }
}
