package dev.braid.engine.syntax;

import dev.braid.engine.error.Location;
import dev.braid.engine.grammar.SqlLexer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.UnbufferedCharStream;
import org.antlr.v4.runtime.misc.Interval;
import org.jspecify.annotations.Nullable;

/** Finds where a script's statements start and end, with the lexer that will read them. */
public final class Splitter {
  private final Window window;
  private final SqlLexer lexer;
  private int line;

  public Splitter(Reader text) {
    window = new Window(text);
    lexer = new SqlLexer(window);
  }

  /**
   * The next statement with no semicolon, or null at the end.
   *
   * @throws UncheckedIOException if the reader fails
   */
  public @Nullable String next() {
    Token first;
    int mark;
    while (true) {
      mark = window.mark();
      line = lexer.getLine();
      first = lexer.nextToken();
      if (first.getType() != SqlLexer.SEMICOLON) {
        break;
      }
      window.release(mark);
    }
    line = first.getLine();
    Token last = null;
    for (Token token = first;
        token.getType() != Token.EOF && token.getType() != SqlLexer.SEMICOLON;
        token = lexer.nextToken()) {
      last = token;
    }
    String sql =
        last == null
            ? null
            : window.getText(Interval.of(first.getStartIndex(), last.getStopIndex()));
    window.release(mark);
    return sql;
  }

  /** Where the statement that {@link #next} gave starts. */
  public int line() {
    return line;
  }

  /** Holds the text since the oldest mark. */
  private final class Window extends UnbufferedCharStream {
    Window(Reader text) {
      super(256);
      input = new BufferedReader(text);
    }

    @Override
    protected int nextChar() {
      if (n > SyntaxLimits.CHARACTERS + 1) {
        throw SyntaxLimits.tooLong(new Location(line, 1));
      }
      try {
        return input.read();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
