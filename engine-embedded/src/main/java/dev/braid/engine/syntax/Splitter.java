package dev.braid.engine.syntax;

import dev.braid.engine.grammar.SqlLexer;
import java.io.Reader;
import java.io.UncheckedIOException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.jspecify.annotations.Nullable;

/** Finds where a script's statements start and end, with the lexer that will read them. */
public final class Splitter {
  private final SqlText text;
  private final SqlLexer lexer;
  private int line = 1;

  public Splitter(Reader script) {
    text = new SqlText(script);
    lexer = new QuickLexer(text);
  }

  /**
   * The next statement with no semicolon, or null at the end.
   *
   * @throws UncheckedIOException if the reader fails
   */
  public @Nullable String next() {
    Token first;
    do {
      text.dropConsumed();
      line = lexer.getLine();
      first = lexer.nextToken();
    } while (first.getType() == SqlLexer.SEMICOLON);
    line = first.getLine();
    Token last = null;
    for (Token token = first;
        token.getType() != Token.EOF && token.getType() != SqlLexer.SEMICOLON;
        token = lexer.nextToken()) {
      last = token;
    }
    return last == null
        ? null
        : text.getText(Interval.of(first.getStartIndex(), last.getStopIndex()));
  }

  /** Where the statement that {@link #next} gave, or failed on, starts. */
  public int line() {
    return line;
  }
}
