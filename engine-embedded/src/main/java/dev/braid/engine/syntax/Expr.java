package dev.braid.engine.syntax;

import com.google.common.collect.ImmutableSet;
import dev.braid.core.type.DataType;
import dev.braid.engine.error.Location;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An expression as it was written. Chains of operators are lists, so their length is no depth. */
public sealed interface Expr {
  Location at();

  /** A value in the Java form of its type. */
  record Literal(@Nullable Object value, Location at) implements Expr {}

  /** A question mark; the index counts from 0. */
  record Parameter(int index, Location at) implements Expr {}

  /** A column's name, after any of its schema, table and family. */
  record Reference(List<String> parts, Location at) implements Expr {
    public String name() {
      return parts.get(parts.size() - 1);
    }

    public List<String> qualifier() {
      return parts.subList(0, parts.size() - 1);
    }

    @Override
    public String toString() {
      return String.join(".", parts);
    }
  }

  /** A function or an aggregate. {@code COUNT(*)} is {@code COUNT(1)}. */
  record Call(String name, boolean distinct, List<Expr> arguments, Location at) implements Expr {
    public static final Set<String> AGGREGATES =
        ImmutableSet.of("COUNT", "SUM", "MIN", "MAX", "AVG");

    public boolean isAggregate() {
      return AGGREGATES.contains(name);
    }
  }

  /** Steps applied from left to right. */
  record Chain(Expr first, List<Step> steps, Location at) implements Expr {}

  /** One of {@code + - * / % ||}, and its right operand. */
  record Step(String operator, Expr operand, Location at) {}

  /** AND if all operands must hold, and else OR. */
  record Logic(boolean all, List<Expr> operands, Location at) implements Expr {}

  /** NOT, also as part of another operator. */
  record Not(Expr operand, Location at) implements Expr {}

  /** A comparison of values or of rows. */
  record Compare(Expr left, Relop operator, Expr right, Location at) implements Expr {}

  /** A comparison with ALL or ANY of an array's elements. */
  record Quantified(Expr left, Relop operator, boolean all, Expr array, Location at)
      implements Expr {}

  /** BETWEEN. */
  record Between(Expr operand, Expr low, Expr high, Location at) implements Expr {}

  /** IN. */
  record In(Expr operand, List<Expr> items, Location at) implements Expr {}

  /** LIKE or ILIKE. */
  record Like(Expr operand, Expr pattern, int escape, boolean anyCase, Location at)
      implements Expr {}

  /** IS NULL. */
  record IsNull(Expr operand, Location at) implements Expr {}

  /** A row value constructor, with two items or more. */
  record RowOf(List<Expr> items, Location at) implements Expr {}

  /** An array constructor. */
  record ArrayOf(List<Expr> items, Location at) implements Expr {}

  /** With an operand, the conditions are values to compare it with. */
  record Case(
      @Nullable Expr operand,
      List<Expr> conditions,
      List<Expr> results,
      Expr otherwise,
      Location at)
      implements Expr {}

  /** CAST, or a text with a type's name before it. */
  record Cast(Expr operand, DataType type, Location at) implements Expr {}
}
