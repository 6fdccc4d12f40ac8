package dev.braid.engine.jdbc.result;

import dev.braid.core.type.DataType;
import java.sql.Types;

/** What JDBC's metadata asks about a type. */
public final class TypeFacts {
  private static final int INSTANT_LENGTH = "2024-01-15T09:30:00.000Z".length();
  private static final int UNBOUNDED_DISPLAY = 40;

  private TypeFacts() {}

  public static String name(DataType type) {
    return type.base() + (type.array() ? " ARRAY" : "");
  }

  /** Digits, characters or bytes; 0 where there is no bound. */
  public static int precision(DataType type) {
    return switch (type.jdbcType()) {
      case Types.BOOLEAN -> 1;
      case Types.TINYINT -> 3;
      case Types.SMALLINT -> 5;
      case Types.INTEGER -> 10;
      case Types.BIGINT -> 19;
      case Types.FLOAT -> 9;
      case Types.DOUBLE -> 17;
      case Types.DATE, Types.TIME -> INSTANT_LENGTH;
      case Types.TIMESTAMP -> INSTANT_LENGTH + 6;
      case Types.ARRAY -> 0;
      default -> Math.max(0, type.size());
    };
  }

  public static int scale(DataType type) {
    return switch (type.jdbcType()) {
      case Types.DATE, Types.TIME -> 3;
      case Types.TIMESTAMP -> 9;
      default -> Math.max(0, type.scale());
    };
  }

  static int displaySize(DataType type) {
    int precision = precision(type);
    if (precision == 0) {
      return UNBOUNDED_DISPLAY;
    }
    return switch (type.jdbcType()) {
      case Types.BOOLEAN -> "false".length();
      case Types.BINARY, Types.VARBINARY -> 2 + 2 * precision;
      case Types.FLOAT, Types.DOUBLE -> precision + "-.E-308".length();
      default -> isNumber(type) ? precision + "-.".length() : precision;
    };
  }

  public static boolean isNumber(DataType type) {
    return Number.class.isAssignableFrom(type.javaClass());
  }

  public static boolean isSigned(DataType type) {
    return isNumber(type) && !name(type).startsWith("UNSIGNED");
  }

  public static boolean isText(DataType type) {
    return type.javaClass() == String.class;
  }
}
