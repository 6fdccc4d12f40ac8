package dev.braid.server.command;

import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.Location;
import dev.braid.engine.session.Script;
import dev.braid.server.text.Printable;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;

/** Tells why a statement of a script failed, and shows where. */
final class StatementError {
  private static final int CONTEXT_CHARS = 50;

  /** Such a statement's text is not repeated, as errors end up in logs. */
  private static final Pattern MAY_HOLD_SECRETS =
      Pattern.compile("(?i)\\b(secret|password|url)\\s*=|sasl\\.|ssl\\.|kafka://");

  private StatementError() {}

  /** The engine counts lines from the statement's start, and a user from the script's. */
  static List<String> describe(SQLException failure, Script.Entry statement, String script) {
    String state = " [SQLSTATE " + failure.getSQLState() + "]";
    if (!(failure.getCause() instanceof EngineException cause) || cause.location() == null) {
      return List.of(script + ", line " + statement.line() + ": " + failure.getMessage() + state);
    }
    Location place = cause.location();
    String problem =
        script + ", line " + (statement.line() + place.line() - 1) + ": " + cause.problem() + state;
    if (MAY_HOLD_SECRETS.matcher(statement.sql()).find()) {
      return List.of(problem);
    }
    String line =
        statement.sql().lines().skip(place.line() - 1L).findFirst().orElse("").replace('\t', ' ');
    int column =
        line.offsetByCodePoints(
            0, Math.min(place.column() - 1, line.codePointCount(0, line.length())));
    String before = Printable.escape(line.substring(Math.max(0, column - CONTEXT_CHARS), column));
    return List.of(
        problem,
        "  " + before + line.substring(column, Math.min(line.length(), column + CONTEXT_CHARS)),
        "  " + " ".repeat(Printable.width(before)) + "^");
  }
}
