package dev.braid.engine.syntax;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.function.IntPredicate;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.misc.Interval;
import org.jspecify.annotations.Nullable;

/**
 * The lexer's input, held to the length limit. ANTLR caches its decisions only for ASCII, and is
 * many times slower on other characters. So it is shown an ASCII character of the same class in
 * their place, while tokens keep the real text.
 */
final class SqlText implements CharStream {
  /** A letter that no keyword has. */
  private static final char LETTER = 'q';

  private static final char STRAY = '`';
  private static final char BYTE_ORDER_MARK = '\uFEFF';

  private final StringBuilder window = new StringBuilder(0);

  /** A whole statement, or the window on a script. */
  private final CharSequence text;

  private final char[] chunk;
  private @Nullable Reader rest;
  private int index;

  SqlText(String whole) {
    requireFits(whole.length());
    text = whole;
    chunk = new char[0];
  }

  /** Reads only when the lexer needs more. A failure is an {@link UncheckedIOException}. */
  SqlText(Reader script) {
    text = window;
    chunk = new char[4096];
    rest = script;
  }

  /** Forgets what the lexer has passed of a script, and with it the text of its tokens so far. */
  void dropConsumed() {
    window.delete(0, index);
    index = 0;
  }

  @Override
  public int LA(int ahead) {
    int at = index + (ahead > 0 ? ahead - 1 : ahead);
    while (at >= text.length() && rest != null) {
      readMore(rest);
    }
    if (at < 0 || at >= text.length()) {
      return EOF;
    }
    char next = text.charAt(at);
    return next < 0x80 ? next : standIn(next);
  }

  /**
   * Moves on for as long as the character after the present one is ASCII, has been read, and passes
   * a test. It stays on one line, and gives how far it has moved.
   */
  int skipWhileNext(IntPredicate test) {
    int start = index;
    int end = start + 1;
    for (int length = text.length(); end < length; end++) {
      char next = text.charAt(end);
      if (next >= 0x80 || next == '\n' || !test.test(next)) {
        break;
      }
    }
    index = end - 1;
    return index - start;
  }

  private static char standIn(char other) {
    if (Character.isSpaceChar(other) || other == BYTE_ORDER_MARK) {
      return ' ';
    }
    return Character.isUnicodeIdentifierPart(other) || Character.isSurrogate(other)
        ? LETTER
        : STRAY;
  }

  private void readMore(Reader script) {
    requireFits(text.length() - chunk.length);
    try {
      int count = script.read(chunk);
      if (count < 0) {
        rest = null;
      } else {
        window.append(chunk, 0, count);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void requireFits(int length) {
    if (length > SyntaxLimits.CHARACTERS) {
      throw SyntaxLimits.tooLong();
    }
  }

  @Override
  public String getText(Interval range) {
    return text.subSequence(range.a, Math.min(range.b + 1, text.length())).toString();
  }

  @Override
  public void consume() {
    index++;
  }

  @Override
  public int index() {
    return index;
  }

  @Override
  public void seek(int position) {
    index = position;
  }

  @Override
  public int size() {
    return text.length();
  }

  @Override
  public int mark() {
    return -1;
  }

  @Override
  public void release(int marker) {}

  @Override
  public String getSourceName() {
    return UNKNOWN_SOURCE_NAME;
  }
}
