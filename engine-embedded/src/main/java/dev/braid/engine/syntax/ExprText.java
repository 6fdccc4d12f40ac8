package dev.braid.engine.syntax;

import dev.braid.engine.syntax.Expr.Reference;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes an expression as SQL in one way, so that equal expressions have equal text. */
public final class ExprText {
  private final StringBuilder text = new StringBuilder();
  private final Function<Reference, String> names;

  private ExprText(Function<Reference, String> names) {
    this.names = names;
  }

  public static String of(Expr expression) {
    return of(expression, Reference::toString);
  }

  /** With the text of each column chosen by the caller. */
  public static String of(Expr expression, Function<Reference, String> names) {
    ExprText writer = new ExprText(names);
    writer.write(expression);
    return writer.text.toString();
  }

  private void write(Expr expression) {
    if (expression instanceof Expr.Literal literal) {
      text.append(literal(literal.value()));
    } else if (expression instanceof Expr.Parameter parameter) {
      text.append(':').append(parameter.index() + 1);
    } else if (expression instanceof Reference reference) {
      text.append(names.apply(reference));
    } else if (expression instanceof Expr.Call call) {
      list(call.name() + (call.distinct() ? "(DISTINCT " : "("), call.arguments(), ", ", ")");
    } else if (expression instanceof Expr.Chain chain) {
      text.append("(".repeat(chain.steps().size()));
      write(chain.first());
      chain.steps().forEach(step -> parts(" " + step.operator() + " ", step.operand(), ")"));
    } else if (expression instanceof Expr.Logic logic) {
      list("(", logic.operands(), logic.all() ? " AND " : " OR ", ")");
    } else if (expression instanceof Expr.RowOf row) {
      list("(", row.items(), ", ", ")");
    } else if (expression instanceof Expr.ArrayOf array) {
      list("ARRAY[", array.items(), ", ", "]");
    } else if (expression instanceof Expr.Cast cast) {
      parts("CAST(", cast.operand(), " AS " + cast.type() + ")");
    } else if (expression instanceof Expr.Case choice) {
      choice(choice);
    } else {
      text.append('(');
      predicate(expression);
      text.append(')');
    }
  }

  private void predicate(Expr expression) {
    if (expression instanceof Expr.Not not) {
      parts("NOT ", not.operand());
    } else if (expression instanceof Expr.Compare compare) {
      parts(compare.left(), " " + compare.operator() + " ", compare.right());
    } else if (expression instanceof Expr.Quantified each) {
      parts(
          each.left(), " " + each.operator() + (each.all() ? " ALL(" : " ANY("), each.array(), ")");
    } else if (expression instanceof Expr.Between between) {
      parts(between.operand(), " BETWEEN ", between.low(), " AND ", between.high());
    } else if (expression instanceof Expr.In in) {
      write(in.operand());
      list(" IN (", in.items(), ", ", ")");
    } else if (expression instanceof Expr.Like like) {
      parts(like.operand(), like.anyCase() ? " ILIKE " : " LIKE ", like.pattern());
      if (like.escape() != '\\') {
        text.append(" ESCAPE ").append(literal(Character.toString(like.escape())));
      }
    } else {
      parts(((Expr.IsNull) expression).operand(), " IS NULL");
    }
  }

  private void choice(Expr.Case choice) {
    text.append("CASE");
    if (choice.operand() != null) {
      parts(" ", choice.operand());
    }
    for (int i = 0; i < choice.conditions().size(); i++) {
      parts(" WHEN ", choice.conditions().get(i), " THEN ", choice.results().get(i));
    }
    parts(" ELSE ", choice.otherwise(), " END");
  }

  private void parts(Object... parts) {
    for (Object part : parts) {
      if (part instanceof Expr expression) {
        write(expression);
      } else {
        text.append(part);
      }
    }
  }

  private void list(String open, List<Expr> items, String separator, String close) {
    text.append(open);
    for (int i = 0; i < items.size(); i++) {
      text.append(i == 0 ? "" : separator);
      write(items.get(i));
    }
    text.append(close);
  }

  /** A value as SQL. */
  public static String literal(@Nullable Object value) {
    if (value instanceof String string) {
      return "'" + string.replace("\\", "\\\\").replace("'", "''") + "'";
    } else if (value instanceof byte[] bytes) {
      return "X'" + HexFormat.of().formatHex(bytes) + "'";
    } else if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString() + (decimal.scale() > 0 ? "" : ".0");
    } else if (value instanceof Instant instant) {
      return "TIMESTAMP '" + instant + "'";
    } else if (value instanceof List<?> items) {
      return items.stream().map(ExprText::literal).collect(Collectors.joining(", ", "ARRAY[", "]"));
    } else if (value instanceof Double floating) {
      return floating + (floating.toString().contains("E") ? "" : "E0");
    }
    return String.valueOf(value).toUpperCase(Locale.ROOT);
  }
}
