package dev.braid.engine.value;

import dev.braid.core.type.DataType;
import dev.braid.core.type.SqlType;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.error.Location;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rules by which expressions get their types. */
public final class Typing {
  public static final DataType BOOLEAN = DataType.of(SqlType.BOOLEAN);
  public static final DataType INTEGER = DataType.of(SqlType.INTEGER);
  public static final DataType BIGINT = DataType.of(SqlType.BIGINT);
  public static final DataType DECIMAL = DataType.of(SqlType.DECIMAL);
  public static final DataType DOUBLE = DataType.of(SqlType.DOUBLE);
  public static final DataType VARCHAR = DataType.of(SqlType.VARCHAR);
  public static final DataType VARBINARY = DataType.of(SqlType.VARBINARY);
  public static final DataType DATE = DataType.of(SqlType.DATE);
  public static final DataType TIME = DataType.of(SqlType.TIME);
  public static final DataType TIMESTAMP = DataType.of(SqlType.TIMESTAMP);

  private static final Map<Class<?>, DataType> BY_CLASS =
      Map.ofEntries(
          Map.entry(Boolean.class, BOOLEAN),
          Map.entry(Byte.class, DataType.of(SqlType.TINYINT)),
          Map.entry(Short.class, DataType.of(SqlType.SMALLINT)),
          Map.entry(Integer.class, INTEGER),
          Map.entry(Long.class, BIGINT),
          Map.entry(Float.class, DataType.of(SqlType.FLOAT)),
          Map.entry(Double.class, DOUBLE),
          Map.entry(BigDecimal.class, DECIMAL),
          Map.entry(BigInteger.class, DECIMAL),
          Map.entry(String.class, VARCHAR),
          Map.entry(byte[].class, VARBINARY),
          Map.entry(Instant.class, TIMESTAMP));

  private Typing() {}

  public static @Nullable DataType typeOf(@Nullable Object value, Location at) {
    if (value == null) {
      return null;
    } else if (value instanceof List<?> items) {
      DataType element = null;
      for (Object item : items) {
        element = common(element, typeOf(item, at), at);
      }
      return arrayOf(element, at);
    }
    DataType type = BY_CLASS.get(value.getClass());
    if (type == null) {
      throw ErrorCode.TYPE_MISMATCH.at(
          at, "No SQL type holds a " + value.getClass().getName() + ".");
    }
    return type;
  }

  public static DataType arrayOf(@Nullable DataType element, Location at) {
    if (element == null) {
      return Kind.ARRAY.widest();
    } else if (element.array()) {
      throw ErrorCode.TYPE_MISMATCH.at(at, "An array cannot hold arrays.");
    }
    return new DataType(element.base(), element.size(), element.scale(), true);
  }

  public static boolean isFloating(DataType type) {
    return type.javaClass() == Double.class || type.javaClass() == Float.class;
  }

  public static boolean isWhole(DataType type) {
    return Kind.of(type) == Kind.NUMBER && !isFloating(type) && type.base() != SqlType.DECIMAL;
  }

  /** The type of arithmetic on two numbers. As in Phoenix, DECIMAL wins over DOUBLE. */
  public static DataType promoted(DataType left, DataType right) {
    if (left.base() == SqlType.DECIMAL || right.base() == SqlType.DECIMAL) {
      return DECIMAL;
    }
    return isFloating(left) || isFloating(right) ? DOUBLE : BIGINT;
  }

  /**
   * The type that holds the values of two others.
   *
   * @throws EngineException if they are not of one {@link Kind}
   */
  public static @Nullable DataType common(
      @Nullable DataType left, @Nullable DataType right, Location at) {
    if (left == null || right == null || left.equals(right)) {
      return left == null ? right : left;
    }
    Kind kind = Kind.of(left);
    if (kind != Kind.of(right)) {
      throw ErrorCode.TYPE_MISMATCH.at(
          at,
          "Type mismatch: " + left + " and " + right + " do not go together. CAST one of them.");
    }
    return switch (kind) {
      case ARRAY -> arrayOf(common(left.elementType(), right.elementType(), at), at);
      case NUMBER -> fitsInteger(left) && fitsInteger(right) ? INTEGER : promoted(left, right);
      default -> kind.widest();
    };
  }

  private static boolean fitsInteger(DataType number) {
    return isWhole(number) && number.javaClass() != Long.class;
  }
}
