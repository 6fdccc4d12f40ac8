package dev.braid.engine.names;

import dev.braid.core.type.DataType;
import dev.braid.core.type.SqlType;
import dev.braid.engine.error.Location;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.syntax.ExprText;
import dev.braid.engine.value.Typing;
import java.util.List;

/**
 * A value that each row of a source has.
 *
 * @param family empty for none, and for the default family
 * @param descending whether it is a DESC column of the key
 */
public record Field(
    String family, String name, DataType type, boolean nullable, Role role, boolean descending) {
  /** How a query names a field. */
  public enum Role {
    COLUMN,
    /** Called with no arguments. */
    FUNCTION,
    /** As a function, and also a part of {@code *}. */
    LISTED_FUNCTION
  }

  public static final Field ROW_TIMESTAMP = function("PHOENIX_ROW_TIMESTAMP", Typing.DATE);
  public static final Field PARTITION_ID = function("PARTITION_ID", DataType.of(SqlType.CHAR));

  public Field(String family, String name, DataType type, boolean nullable, Role role) {
    this(family, name, type, nullable, role, false);
  }

  static Field function(String name, DataType type) {
    return new Field("", name, type, false, Role.FUNCTION);
  }

  /** The expression that names this field and no other. */
  public Expr expression(Location at) {
    return role == Role.COLUMN
        ? new Expr.Reference(family.isEmpty() ? List.of(name) : List.of(family, name), at)
        : new Expr.Call(name, false, List.of(), at);
  }

  /** The text of {@link #expression}. */
  public String label() {
    return ExprText.of(expression(Location.START));
  }
}
