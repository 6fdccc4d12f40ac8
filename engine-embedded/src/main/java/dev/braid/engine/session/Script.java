package dev.braid.engine.session;

import static java.util.Objects.requireNonNull;

import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.Location;
import dev.braid.engine.syntax.Splitter;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Cuts a script into statements as it reads it, holding no more than one at a time. */
public final class Script {
  /**
   * A statement's text from its first token to its last, with no semicolon.
   *
   * @param line where it starts in the script, from 1
   */
  public record Entry(String sql, int line) {}

  private final Splitter splitter;

  /** The caller closes the reader. */
  public Script(Reader text) {
    splitter = new Splitter(text);
  }

  /**
   * The next statement, or null at the end. It waits for no more than one character after the
   * statement's semicolon, so it serves a terminal too.
   *
   * @throws SQLException if the statement is over the length limit
   */
  public @Nullable Entry next() throws IOException, SQLException {
    try {
      String sql = splitter.next();
      return sql == null ? null : new Entry(sql, splitter.line());
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    } catch (EngineException e) {
      throw e.at(new Location(splitter.line(), 1)).toSqlException();
    }
  }
}
