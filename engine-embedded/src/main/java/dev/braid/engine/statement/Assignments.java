package dev.braid.engine.statement;

import com.google.common.collect.Lists;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.expression.Inputs;
import dev.braid.engine.names.Heading;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.syntax.Stmt;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The {@code column = value} pairs of UPDATE and ON DUPLICATE KEY. */
record Assignments(List<Integer> slots, List<Expr> values) {
  static Assignments of(List<Stmt.Assignment> pairs, Heading heading, Inputs inputs) {
    List<Integer> slots = distinctSlots(Lists.transform(pairs, Stmt.Assignment::column), heading);
    for (int i = 0; i < pairs.size(); i++) {
      inputs.expect(pairs.get(i).value(), heading.fields().get(slots.get(i)).type());
    }
    return new Assignments(slots, Lists.transform(pairs, Stmt.Assignment::value));
  }

  static List<Integer> distinctSlots(List<Expr.Reference> columns, Heading heading) {
    Set<Integer> slots = new LinkedHashSet<>();
    for (Expr.Reference column : columns) {
      if (!slots.add(heading.slot(column))) {
        throw ErrorCode.ASSIGNED_TWICE.at(
            column.at(), "Column " + column + " is given two values. Remove one.");
      }
    }
    return List.copyOf(slots);
  }
}
