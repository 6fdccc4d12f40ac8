package dev.braid.core.type;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Primitives;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Turns a column's values into the Java class that a caller asks for, exactly or not at all. */
public final class JavaForms {
  private static final Map<Class<?>, SqlType> NUMBERS =
      Map.of(
          Byte.class,
          SqlType.TINYINT,
          Short.class,
          SqlType.SMALLINT,
          Integer.class,
          SqlType.INTEGER,
          Long.class,
          SqlType.BIGINT,
          Float.class,
          SqlType.FLOAT,
          Double.class,
          SqlType.DOUBLE);

  private static final Map<Class<?>, Function<Instant, Object>> INSTANTS =
      Map.of(
          LocalDateTime.class, at -> LocalDateTime.ofInstant(at, ZoneOffset.UTC),
          LocalDate.class, at -> LocalDate.ofInstant(at, ZoneOffset.UTC),
          LocalTime.class, at -> LocalTime.ofInstant(at, ZoneOffset.UTC),
          OffsetDateTime.class, at -> at.atOffset(ZoneOffset.UTC),
          ZonedDateTime.class, at -> at.atZone(ZoneOffset.UTC),
          java.sql.Timestamp.class, java.sql.Timestamp::from,
          java.util.Date.class, java.sql.Timestamp::from,
          java.sql.Date.class, at -> new java.sql.Date(at.toEpochMilli()),
          java.sql.Time.class, at -> new java.sql.Time(at.toEpochMilli()));

  private JavaForms() {}

  /**
   * The conversion from a type's values to a class. It throws {@link ValueException} for a number
   * that a whole-number class cannot hold. Local dates and times are in UTC.
   *
   * @throws ValueException if no value of the type could be converted
   */
  public static UnaryOperator<Object> converter(DataType type, Class<?> wanted) {
    Class<?> target = Primitives.wrap(wanted);
    Class<?> source = type.javaClass();
    SqlType number = NUMBERS.get(target);
    Function<Instant, Object> temporal = INSTANTS.get(target);
    if (target.isAssignableFrom(source)) {
      return UnaryOperator.identity();
    } else if (target == String.class) {
      return type::format;
    } else if (Number.class.isAssignableFrom(source) && number != null) {
      DataType numberType = DataType.of(number);
      return value -> requireNonNull(numberType.coerce(value));
    } else if (Number.class.isAssignableFrom(source) && target == BigDecimal.class) {
      return value -> DecimalForm.exact(value, SqlType.DECIMAL);
    } else if (source == Instant.class && temporal != null) {
      return value -> temporal.apply((Instant) value);
    } else if (source == String.class && target == UUID.class) {
      return value -> uuid((String) value);
    } else if (source == String.class && target.isEnum()) {
      return value -> constant(target, (String) value);
    } else if (type.array() && target.isArray()) {
      UnaryOperator<Object> element = converter(type.elementType(), target.getComponentType());
      return value -> array((List<?>) value, target.getComponentType(), element);
    }
    throw ValueException.mismatch(
        type
            + " cannot be read as "
            + wanted.getSimpleName()
            + ". Use "
            + source.getSimpleName()
            + ".");
  }

  private static UUID uuid(String text) {
    try {
      return UUID.fromString(text);
    } catch (IllegalArgumentException e) {
      throw ValueException.malformed("The text is not a UUID.");
    }
  }

  private static Object constant(Class<?> type, String name) {
    for (Object constant : type.getEnumConstants()) {
      if (((Enum<?>) constant).name().equals(name)) {
        return constant;
      }
    }
    throw ValueException.malformed("The text names no constant of " + type.getSimpleName() + ".");
  }

  private static Object array(List<?> items, Class<?> component, UnaryOperator<Object> element) {
    Object result = Array.newInstance(component, items.size());
    for (int i = 0; i < items.size(); i++) {
      Object item = items.get(i);
      if (item != null) {
        Array.set(result, i, element.apply(item));
      } else if (component.isPrimitive()) {
        throw ValueException.mismatch("An element is NULL, which " + component + " cannot hold.");
      }
    }
    return result;
  }
}
