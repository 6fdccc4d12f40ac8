package dev.braid.core.sql.phoenix.table;

import dev.braid.core.type.DataType;
import dev.braid.core.type.SqlType;
import java.sql.Types;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;

/** The numbers by which Phoenix's SYSTEM.CATALOG names types. */
public final class TypeNumbers {
  private static final int ARRAY_BASE = 3000;
  private static final int BSON = 7000;

  private TypeNumbers() {}

  public static int of(DataType type) {
    int scalar =
        switch (type.base()) {
          case UNSIGNED_INT -> 9;
          case UNSIGNED_LONG -> 10;
          case UNSIGNED_TINYINT -> 11;
          case UNSIGNED_SMALLINT -> 13;
          case UNSIGNED_FLOAT -> 14;
          case UNSIGNED_DOUBLE -> 15;
          case UNSIGNED_TIME -> 18;
          case UNSIGNED_DATE -> 19;
          case UNSIGNED_TIMESTAMP -> 20;
          case JSON -> 5000;
          case VARBINARY_ENCODED -> 9000;
          default -> type.elementType().jdbcType();
        };
    return type.array() ? ARRAY_BASE + scalar : scalar;
  }

  /** The type with a number, if Braid has it. A BSON document is its bytes. */
  static Optional<DataType> type(int number, int size, int scale) {
    return Arrays.stream(SqlType.values())
        .flatMap(
            base ->
                Stream.of(
                    new DataType(base, size, scale, false), new DataType(base, size, scale, true)))
        .filter(type -> of(type) == (number == BSON ? Types.VARBINARY : number))
        .findFirst();
  }
}
