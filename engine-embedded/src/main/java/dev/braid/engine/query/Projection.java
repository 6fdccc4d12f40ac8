package dev.braid.engine.query;

import dev.braid.engine.expression.Scalar;
import dev.braid.engine.names.Field;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.syntax.ExprText;
import org.jspecify.annotations.Nullable;

/**
 * A column of a query's result.
 *
 * @param field what it shows unchanged, if anything
 */
public record Projection(
    @Nullable String alias, Expr expression, Scalar value, @Nullable Field field) {
  /** The field's name, or else the expression's text. */
  public String name() {
    return field != null && field.role() == Field.Role.COLUMN
        ? field.name()
        : ExprText.of(expression);
  }
}
