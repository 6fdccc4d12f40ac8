package dev.braid.engine.names;

import dev.braid.core.schema.Spelling;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.expression.Binder;
import dev.braid.engine.expression.Evaluator;
import dev.braid.engine.expression.Functions;
import dev.braid.engine.expression.Names;
import dev.braid.engine.expression.Scalar;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.syntax.ExprText;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The names in an expression of one row.
 *
 * @param aliases what a name stands for if it is no column
 */
public record RowNames(Heading heading, Map<String, Expr> aliases, ErrorCode onAggregate)
    implements Names {
  @Override
  public @Nullable Scalar resolve(Expr part, Binder binder) {
    Expr aliased = aliased(part);
    if (aliased != null) {
      return new Binder(withoutAliases(), binder.inputs()).bind(aliased);
    } else if (part instanceof Expr.Call call && call.isAggregate()) {
      throw onAggregate.at(
          call.at(),
          call.name()
              + " cannot be used here. An aggregate belongs in SELECT, HAVING or ORDER BY, and not inside another.");
    }
    int slot = slot(part);
    if (slot < 0 && part instanceof Expr.Call call && !Functions.exists(call.name())) {
      throw unknownFunction(call);
    }
    return slot < 0
        ? null
        : new Scalar(heading.fields().get(slot).type(), new Evaluator.Slot(slot));
  }

  public RowNames withoutAliases() {
    return new RowNames(heading, Map.of(), onAggregate);
  }

  @Nullable Expr aliased(Expr part) {
    return part instanceof Expr.Reference name
            && aliases.containsKey(name.toString())
            && heading.find(name) < 0
        ? aliases.get(name.toString())
        : null;
  }

  /** The slot of the field that an expression names, or -1 if it is not a field. */
  public int slot(Expr part) {
    if (part instanceof Expr.Reference column) {
      return heading.slot(column);
    }
    return part instanceof Expr.Call call && call.arguments().isEmpty()
        ? heading.findFunction(call.name())
        : -1;
  }

  /** Equal for two expressions that say the same, however they name their columns. */
  public String identity(Expr expression) {
    return ExprText.of(
        expression,
        column -> {
          Expr aliased = aliased(column);
          return aliased == null ? "#" + heading.slot(column) : withoutAliases().identity(aliased);
        });
  }

  private EngineException unknownFunction(Expr.Call call) {
    String name = call.name();
    if (EventField.FUNCTIONS.contains(name)) {
      return ErrorCode.FUNCTION_UNDEFINED.at(
          call.at(), name + "() takes no arguments, and needs a CDC object after FROM.");
    }
    Set<String> known = new TreeSet<>(Functions.names());
    known.addAll(Expr.Call.AGGREGATES);
    known.addAll(EventField.FUNCTIONS);
    return ErrorCode.FUNCTION_UNDEFINED.at(
        call.at(), "There is no function " + name + "." + Spelling.advice(name, known));
  }
}
