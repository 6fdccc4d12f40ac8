package dev.braid.engine.names;

import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.expression.Inputs;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.syntax.Stmt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The outputs of a SELECT, and the names and numbers by which its other clauses refer to them. */
public final class SelectList {
  private final Stmt.Select select;
  private final List<Stmt.Output> outputs = new ArrayList<>();
  private final RowNames names;

  public SelectList(Stmt.Select select, Heading heading) {
    this.select = select;
    for (Stmt.Item item : select.items()) {
      if (item instanceof Stmt.Star star) {
        heading
            .expand(star)
            .forEach(field -> outputs.add(new Stmt.Output(field.expression(star.at()), null)));
      } else {
        outputs.add((Stmt.Output) item);
      }
    }
    Map<String, Expr> aliases = new HashMap<>();
    for (Stmt.Output output : outputs) {
      if (output.alias() != null) {
        aliases.putIfAbsent(output.alias(), output.value());
      }
    }
    names = new RowNames(heading, aliases, ErrorCode.MISPLACED_AGGREGATE);
  }

  public List<Stmt.Output> outputs() {
    return outputs;
  }

  /** With the outputs' aliases. */
  public RowNames names() {
    return names;
  }

  /** The expressions of GROUP BY. */
  public List<Expr> groupKeys() {
    return select.groupBy().stream()
        .map(key -> Objects.requireNonNullElse(names.aliased(key), numbered(key)))
        .toList();
  }

  public GroupNames grouped(Inputs inputs) {
    // This also shows that no output names an alias, which could otherwise be its own.
    outputs.forEach(output -> names.withoutAliases().identity(output.value()));
    return new GroupNames(groupKeys(), names, inputs);
  }

  /** A whole number stands for the output with that place. */
  public Expr numbered(Expr expression) {
    if (!(expression instanceof Expr.Literal literal && literal.value() instanceof Integer place)) {
      return expression;
    } else if (place < 1 || place > outputs.size()) {
      throw ErrorCode.BAD_POSITION.at(
          expression.at(),
          "There is no column "
              + place
              + ": the result's columns count from 1 to "
              + outputs.size()
              + ".");
    }
    return outputs.get(place - 1).value();
  }
}
