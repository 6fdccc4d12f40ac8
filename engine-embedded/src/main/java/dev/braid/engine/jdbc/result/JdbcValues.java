package dev.braid.engine.jdbc.result;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Primitives;
import dev.braid.core.type.DataType;
import dev.braid.core.type.JavaForms;
import dev.braid.core.type.SqlType;
import dev.braid.core.type.ValueException;
import dev.braid.engine.jdbc.contract.Failures;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Carries values between JDBC's classes and the forms that {@link DataType} lists. */
public final class JdbcValues {
  private static final DataType INSTANT = DataType.of(SqlType.TIMESTAMP);

  private static final DataType TRUTH = DataType.of(SqlType.BOOLEAN);

  private JdbcValues() {}

  /** A caller's value in a form that the caller can no longer change. */
  public static @Nullable Object bind(@Nullable Object value) throws SQLException {
    if (value == null
        || value instanceof String
        || value instanceof Long
        || value instanceof Integer
        || value instanceof BigDecimal
        || value instanceof Double
        || value instanceof Boolean
        || value instanceof Float
        || value instanceof Short
        || value instanceof Byte) {
      return value;
    } else if (value instanceof byte[] bytes) {
      return bytes.clone();
    } else if (value instanceof Date || value instanceof TemporalAccessor) {
      return INSTANT.coerce(value);
    } else if (value instanceof Calendar calendar) {
      return calendar.toInstant();
    } else if (value instanceof BigInteger whole) {
      return new BigDecimal(whole);
    } else if (value instanceof UUID || value instanceof Character) {
      return value.toString();
    } else if (value instanceof Enum<?> constant) {
      return constant.name();
    } else if (value instanceof Array array) {
      return bindElements(array.getArray());
    } else if (value instanceof Collection<?> items) {
      return bindElements(items.toArray());
    } else if (value.getClass().isArray()) {
      return bindElements(value);
    }
    throw Failures.of(
        "22005",
        "A "
            + value.getClass().getName()
            + " cannot be bound. Bind a number, text, bytes, an instant or an array.");
  }

  private static List<@Nullable Object> bindElements(Object array) throws SQLException {
    List<@Nullable Object> elements = new ArrayList<>();
    for (int i = 0; i < java.lang.reflect.Array.getLength(array); i++) {
      elements.add(bind(java.lang.reflect.Array.get(array, i)));
    }
    return elements;
  }

  /** Refuses text that an ASCII stream would alter. */
  public static String ascii(String text) throws SQLException {
    if (!CharMatcher.ascii().matchesAllOf(text)) {
      throw Failures.of("22021", "The text is not all ASCII. Use a String or a character stream.");
    }
    return text;
  }

  /** The class that {@code getObject} gives for a type. */
  public static Class<?> defaultClass(DataType type) {
    return switch (type.jdbcType()) {
      case Types.DATE -> java.sql.Date.class;
      case Types.TIME -> Time.class;
      case Types.TIMESTAMP -> Timestamp.class;
      case Types.ARRAY -> Array.class;
      default -> type.javaClass();
    };
  }

  /**
   * The conversion of a type's values to a class. Bytes are copied, as the engine may still hold
   * them.
   *
   * @throws ValueException if there is none
   */
  static UnaryOperator<Object> reader(DataType type, Class<?> wanted) {
    Class<?> target = wanted == Object.class ? defaultClass(type) : wanted;
    if (type.array() && target == Array.class) {
      return value -> new BraidArray(type, (List<?>) value);
    } else if (target == byte[].class && type.javaClass() == byte[].class) {
      return value -> ((byte[]) value).clone();
    } else if (Primitives.wrap(target) == Boolean.class
        && (TypeFacts.isNumber(type) || TypeFacts.isText(type))) {
      // JDBC reads 0 and 1, as numbers or as text, as truths. The type refuses all others.
      return value ->
          switch (type.format(value)) {
            case "0" -> false;
            case "1" -> true;
            default -> requireNonNull(TRUTH.coerce(value));
          };
    }
    return JavaForms.converter(type, target);
  }
}
