package dev.braid.engine.access;

import dev.braid.core.schema.Column;
import dev.braid.core.type.DataType;
import dev.braid.engine.catalog.Table;
import dev.braid.engine.error.Location;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.syntax.ExprText;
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

  public Field(String family, String name, DataType type, boolean nullable, Role role) {
    this(family, name, type, nullable, role, false);
  }

  public static Field of(Column column, Table table) {
    return new Field(
        column.family(),
        column.name(),
        column.type(),
        isNullable(column, table),
        Role.COLUMN,
        column.descending());
  }

  static Field function(String name, DataType type) {
    return new Field("", name, type, false, Role.FUNCTION);
  }

  private static boolean isNullable(Column column, Table table) {
    return !table.isNotNull(column)
        && !(column.isKey()
            && (column.type().hasFixedKey() || table.schema().keyColumns().size() == 1));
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
