package dev.braid.engine.value;

import dev.braid.core.type.DataType;
import dev.braid.core.type.SqlType;
import java.time.Instant;

/** A family of types whose values can be compared with each other. */
public enum Kind {
  BOOLEAN(SqlType.BOOLEAN),
  NUMBER(SqlType.DECIMAL),
  TEXT(SqlType.VARCHAR),
  BYTES(SqlType.VARBINARY),
  INSTANT(SqlType.TIMESTAMP),
  ARRAY(SqlType.VARCHAR);

  private final SqlType widest;

  Kind(SqlType widest) {
    this.widest = widest;
  }

  public static Kind of(DataType type) {
    Class<?> form = type.javaClass();
    if (form == String.class) {
      return TEXT;
    } else if (Number.class.isAssignableFrom(form)) {
      return NUMBER;
    } else if (form == Instant.class) {
      return INSTANT;
    } else if (form == byte[].class) {
      return BYTES;
    }
    return type.array() ? ARRAY : BOOLEAN;
  }

  /** The type for a value of which only the family is known. */
  public DataType widest() {
    return new DataType(widest, DataType.UNSET, DataType.UNSET, this == ARRAY);
  }
}
