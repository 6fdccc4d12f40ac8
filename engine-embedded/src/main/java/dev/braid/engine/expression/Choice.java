package dev.braid.engine.expression;

import dev.braid.engine.syntax.Relop;
import dev.braid.engine.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * CASE.
 *
 * @param operand what the conditions are compared with; TRUE for a CASE that has none
 * @param results one for each condition, and then the ELSE
 */
public record Choice(Evaluator operand, List<Evaluator> conditions, List<Evaluator> results)
    implements Evaluator {
  @Override
  public @Nullable Object evaluate(Tuple row) {
    return results.get(branch(row)).evaluate(row);
  }

  /** Whether the row gets the ELSE. */
  public boolean fallsThrough(Tuple row) {
    return branch(row) == conditions.size();
  }

  private int branch(Tuple row) {
    Object wanted = operand.evaluate(row);
    int branch = 0;
    while (branch < conditions.size()
        && !Boolean.TRUE.equals(
            Values.test(wanted, Relop.EQUAL, conditions.get(branch).evaluate(row)))) {
      branch++;
    }
    return branch;
  }
}
