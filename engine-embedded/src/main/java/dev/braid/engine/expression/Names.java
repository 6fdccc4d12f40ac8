package dev.braid.engine.expression;

import dev.braid.engine.syntax.Expr;
import org.jspecify.annotations.Nullable;

/** What the names in an expression stand for, in one clause of a statement. */
public interface Names {
  /**
   * Is asked first about every part of an expression, and must answer for columns and aggregates.
   *
   * @return null to have the part bound in the ordinary way
   */
  @Nullable Scalar resolve(Expr part, Binder binder);
}
