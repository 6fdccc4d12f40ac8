package dev.braid.engine.syntax;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.braid.core.type.DataType;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.error.Location;
import dev.braid.engine.grammar.SqlBaseVisitor;
import dev.braid.engine.grammar.SqlLexer;
import dev.braid.engine.grammar.SqlParser;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Turns the parse trees of one statement's expressions into {@link Expr}s. */
final class ExpressionReader extends SqlBaseVisitor<Expr> {
  private static final Set<String> CALLED_BARE =
      Set.of("CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP");

  /** By a token's index, the index of its parameter. */
  private final Map<Integer, Integer> parameters = new HashMap<>();

  private int parameterCount;
  private int aggregateCount;
  private int depth;

  ExpressionReader(TokenStream tokens) {
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (token.getType() == SqlLexer.PARAMETER) {
        String text = token.getText();
        Integer number =
            text.equals("?")
                ? Integer.valueOf(parameterCount + 1)
                : Ints.tryParse(text.substring(1));
        if (number == null || number < 1 || number > SyntaxLimits.PARAMETERS) {
          throw ErrorCode.SYNTAX.at(
              Lexemes.at(token), "Parameters count from 1 to " + SyntaxLimits.PARAMETERS + ".");
        }
        parameters.put(i, number - 1);
        parameterCount = Math.max(parameterCount, number);
      }
    }
  }

  int parameterCount() {
    return parameterCount;
  }

  /** How many aggregates were read so far. */
  int aggregateCount() {
    return aggregateCount;
  }

  @Override
  public Expr visit(ParseTree tree) {
    if (tree instanceof SqlParser.TestContext test && test.getChildCount() == 1) {
      return visit(test.getChild(0));
    } else if (tree instanceof SqlParser.CellContext cell) {
      return cell.getChildCount() == 0 ? atom(cell.getStart()) : visit(cell.getChild(0));
    } else if (depth++ > SyntaxLimits.NESTING) {
      throw SyntaxLimits.tooDeep(Lexemes.at((ParserRuleContext) tree));
    }
    Expr result = tree.accept(this);
    depth--;
    return result;
  }

  @Nullable Expr optional(@Nullable ParseTree tree) {
    return tree == null ? null : visit(tree);
  }

  List<Expr> all(List<? extends ParseTree> trees) {
    List<Expr> result = new ArrayList<>(trees.size());
    for (ParseTree tree : trees) {
      result.add(visit(tree));
    }
    return result;
  }

  List<Expr> all(SqlParser.@Nullable ExpressionsContext list) {
    return list == null ? List.of() : all(list.expression());
  }

  @Override
  public Expr visitLogic(SqlParser.LogicContext chain) {
    int operator = chain.operator.getType();
    List<ParseTree> operands = new ArrayList<>();
    SqlParser.ExpressionContext rest = chain;
    while (rest instanceof SqlParser.LogicContext link && link.operator.getType() == operator) {
      operands.add(link.expression(1));
      rest = link.expression(0);
    }
    operands.add(rest);
    return new Expr.Logic(
        operator == SqlLexer.AND, all(Lists.reverse(operands)), Lexemes.at(chain));
  }

  @Override
  public Expr visitArithmetic(SqlParser.ArithmeticContext chain) {
    Deque<SqlParser.ArithmeticContext> links = new ArrayDeque<>();
    SqlParser.ValueContext rest = chain;
    while (rest instanceof SqlParser.ArithmeticContext link) {
      links.push(link);
      rest = link.value(0);
    }
    Expr first = visit(rest);
    List<Expr.Step> steps = new ArrayList<>(links.size());
    for (SqlParser.ArithmeticContext link : links) {
      steps.add(
          new Expr.Step(link.operator.getText(), visit(link.value(1)), Lexemes.at(link.operator)));
    }
    return new Expr.Chain(first, steps, Lexemes.at(chain));
  }

  @Override
  public Expr visitNot(SqlParser.NotContext not) {
    return new Expr.Not(visit(not.expression()), Lexemes.at(not));
  }

  @Override
  public Expr visitTest(SqlParser.TestContext test) {
    Expr positive = predicate(visit(test.value()), test.predicate(), Lexemes.at(test.predicate()));
    return test.predicate().getToken(SqlLexer.NOT, 0) == null
        ? positive
        : new Expr.Not(positive, positive.at());
  }

  private Expr predicate(Expr left, SqlParser.PredicateContext predicate, Location at) {
    if (predicate instanceof SqlParser.ComparisonContext comparison) {
      Relop operator = Relop.of(comparison.operator.getText());
      Expr right = visit(comparison.value());
      return comparison.quantifier == null
          ? new Expr.Compare(left, operator, right, at)
          : new Expr.Quantified(left, operator, comparison.ALL() != null, right, at);
    } else if (predicate instanceof SqlParser.BetweenContext between) {
      return new Expr.Between(left, visit(between.value(0)), visit(between.value(1)), at);
    } else if (predicate instanceof SqlParser.InContext in) {
      return new Expr.In(left, all(in.row().expression()), at);
    } else if (predicate instanceof SqlParser.LikeContext like) {
      return new Expr.Like(
          left, visit(like.value()), escape(like.STRING()), like.ILIKE() != null, at);
    }
    return new Expr.IsNull(left, at);
  }

  private static int escape(@Nullable TerminalNode string) {
    if (string == null) {
      return '\\';
    }
    String text = Lexemes.string(string.getSymbol());
    if (text.codePointCount(0, text.length()) != 1) {
      throw ErrorCode.SYNTAX.at(Lexemes.at(string.getSymbol()), "ESCAPE takes one character.");
    }
    return text.codePointAt(0);
  }

  @Override
  public Expr visitAtom(SqlParser.AtomContext atom) {
    return atom(atom.getStart());
  }

  @Override
  public Expr visitCount(SqlParser.CountContext count) {
    return atom(count.getStart());
  }

  private Expr atom(Token token) {
    return token.getType() == SqlLexer.PARAMETER
        ? new Expr.Parameter(
            requireNonNull(parameters.get(token.getTokenIndex())), Lexemes.at(token))
        : new Expr.Literal(Lexemes.literal(token, ""), Lexemes.at(token));
  }

  @Override
  public Expr visitSigned(SqlParser.SignedContext signed) {
    Location at = Lexemes.at(signed);
    boolean minus = signed.MINUS() != null;
    if (signed.value() instanceof SqlParser.AtomContext atom
        && Lexemes.literal(atom.getStart(), minus ? "-" : "") instanceof Number number) {
      return new Expr.Literal(number, at);
    }
    Expr.Step step = new Expr.Step("*", new Expr.Literal(minus ? -1 : 1, at), at);
    return new Expr.Chain(visit(signed.value()), List.of(step), at);
  }

  @Override
  public Expr visitCall(SqlParser.CallContext call) {
    Location at = Lexemes.at(call);
    String name = Lexemes.name(call.name());
    if (call.STAR() != null && !name.equals("COUNT")) {
      throw ErrorCode.SYNTAX.at(at, "Only COUNT takes *. Give " + name + " a value.");
    }
    List<Expr> arguments =
        call.STAR() == null ? all(call.expressions()) : List.of(new Expr.Literal(1, at));
    Expr.Call result = new Expr.Call(name, call.DISTINCT() != null, arguments, at);
    aggregateCount += result.isAggregate() ? 1 : 0;
    return result;
  }

  @Override
  public Expr visitTypedText(SqlParser.TypedTextContext typed) {
    return new Expr.Cast(
        atom(typed.STRING().getSymbol()),
        DataType.of(Lexemes.baseType(typed.name())),
        Lexemes.at(typed));
  }

  @Override
  public Expr visitReference(SqlParser.ReferenceContext reference) {
    List<String> parts = Lexemes.names(reference.name());
    return parts.size() == 1
            && reference.getStart().getType() == SqlLexer.WORD
            && CALLED_BARE.contains(parts.get(0))
        ? new Expr.Call(parts.get(0), false, List.of(), Lexemes.at(reference))
        : new Expr.Reference(parts, Lexemes.at(reference));
  }

  @Override
  public Expr visitParentheses(SqlParser.ParenthesesContext parentheses) {
    List<Expr> items = all(parentheses.row().expression());
    return items.size() == 1 ? items.get(0) : new Expr.RowOf(items, Lexemes.at(parentheses));
  }

  @Override
  public Expr visitCase(SqlParser.CaseContext choice) {
    Location at = Lexemes.at(choice);
    return new Expr.Case(
        optional(choice.operand),
        all(choice.conditions),
        all(choice.results),
        choice.otherwise == null ? new Expr.Literal(null, at) : visit(choice.otherwise),
        at);
  }

  @Override
  public Expr visitCast(SqlParser.CastContext cast) {
    return new Expr.Cast(visit(cast.expression()), Lexemes.type(cast.type()), Lexemes.at(cast));
  }

  @Override
  public Expr visitArray(SqlParser.ArrayContext array) {
    return new Expr.ArrayOf(all(array.expressions()), Lexemes.at(array));
  }

  @Override
  public Expr visitElement(SqlParser.ElementContext element) {
    return new Expr.Call("ARRAY_ELEM", false, all(element.value()), Lexemes.at(element));
  }
}
