package dev.braid.engine.session;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import java.sql.SQLException;
import java.io.Reader;

/** Cuts a script into statements as it reads it, holding no more than one at a time. */
public final class Script {
  /**
   * A statement's text from its first token to its last, with no semicolon.
   *
   * @param line where it starts in the script, from 1
   */
  public record Entry(String sql, int line) {}

  /** The caller closes the reader. */
  public Script(Reader text) {}

  /**
   * The next statement, or null at the end. It reads no further than the statement's semicolon, so
   * it serves a terminal too.
   *
   * @throws SQLException if the statement is over the length limit
   */
  public @Nullable Entry next() throws IOException, SQLException {
    throw new SQLException("This build cannot read a script yet.", "0A000");
  }
}
