package dev.braid.engine.syntax;

import static java.util.Objects.requireNonNull;

import dev.braid.engine.error.Location;
import dev.braid.engine.grammar.SqlLexer;
import dev.braid.engine.grammar.SqlParser;
import java.util.List;
import java.util.function.Function;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.BufferedTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;
import org.antlr.v4.runtime.tree.TerminalNode;

/** The generated parser, held to {@link SyntaxLimits} and stopping at the first mistake. */
final class BoundedParser extends SqlParser {
  /**
   * A level of nesting takes at most four of the rules that recurse. This only guards the stack:
   * {@link ExpressionReader} counts the levels.
   */
  private static final int MAX_RECURSION = 4 * SyntaxLimits.NESTING;

  private final BufferedTokenStream tokens;
  private int recursion;

  private BoundedParser(BufferedTokenStream tokens) {
    super(tokens);
    this.tokens = tokens;
    removeErrorListeners();
    setErrorHandler(new BailErrorStrategy());
    getInterpreter().setPredictionMode(PredictionMode.SLL);
  }

  static BoundedParser of(String text, Location start) {
    SqlLexer lexer = new QuickLexer(new SqlText(text));
    lexer.setLine(start.line());
    lexer.setCharPositionInLine(start.column() - 1);
    BufferedTokenStream tokens = new BufferedTokenStream(lexer);
    for (; tokens.LA(1) != Token.EOF; tokens.consume()) {
      if (tokens.index() == SyntaxLimits.TOKENS) {
        throw SyntaxLimits.tooLong();
      }
    }
    tokens.seek(0);
    return new BoundedParser(tokens);
  }

  <T> T read(Function<BoundedParser, T> rule) {
    try {
      return rule.apply(this);
    } catch (ParseCancellationException e) {
      throw Diagnosis.of((RecognitionException) requireNonNull(e.getCause()), tokens.getTokens());
    }
  }

  @Override
  public void enterRecursionRule(ParserRuleContext rule, int state, int index, int precedence) {
    if (++recursion > MAX_RECURSION) {
      throw SyntaxLimits.tooDeep(Lexemes.at(getCurrentToken()));
    }
    super.enterRecursionRule(rule, state, index, precedence);
  }

  @Override
  public void exitRule() {
    if (getContext() instanceof CellContext cell) {
      shrink(cell, cell.getChild(0) instanceof TerminalNode);
    }
    super.exitRule();
  }

  @Override
  public void unrollRecursionContexts(ParserRuleContext parent) {
    recursion--;
    shrink(getContext(), getContext() instanceof AtomContext);
    super.unrollRecursionContexts(parent);
  }

  /**
   * Values are most of a long statement, so their nodes are kept small. An atom is its first token.
   */
  private static void shrink(ParserRuleContext done, boolean atom) {
    if (atom) {
      done.children = null;
    } else if (done.getChildCount() == 1) {
      done.children = List.of(done.getChild(0));
    }
  }
}
