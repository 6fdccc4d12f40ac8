package dev.braid.server.command;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.braid.core.BraidException;
import dev.braid.core.ChangesExpiredException;
import dev.braid.core.StreamReplacedException;
import dev.braid.core.UnknownStreamException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** The end of a command, told in one message. */
final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final ExitCode code;
  private final ImmutableList<String> lines;

  Failure(ExitCode code, List<String> lines) {
    super(lines.get(0));
    this.lines = ImmutableList.copyOf(lines);
    this.code = code;
  }

  /** Tells the user what ended a command. Only a fault of Braid's own gets a stack trace. */
  static ExitCode report(Throwable thrown, Terminal terminal) {
    List<Throwable> chain = Throwables.getCausalChain(thrown);
    StandardOutput.Failed unwritten =
        Iterables.getFirst(Iterables.filter(chain, StandardOutput.Failed.class), null);
    if (unwritten != null && unwritten.isClosedPipe()) {
      return ExitCode.PIPE_CLOSED;
    } else if (unwritten != null) {
      terminal.say("The output cannot be written: " + unwritten.getMessage());
      return ExitCode.FAILED;
    }
    if (thrown instanceof Failure failure) {
      terminal.say(failure.lines);
      return failure.code;
    }
    for (Throwable cause : chain) {
      ExitCode code = codeOf(cause);
      if (code != ExitCode.BUG) {
        terminal.say(String.valueOf(cause.getMessage()));
        if (code == ExitCode.CHANGES_LOST) {
          terminal.say(
              "With this command, use --from snapshot or --from earliest, or 'braid groups URL STREAM seek GROUP START'.");
        }
        return code;
      }
    }
    terminal.say("This is a fault in Braid. Please report it with the trace below.");
    thrown.printStackTrace(terminal.err());
    return ExitCode.BUG;
  }

  private static ExitCode codeOf(Throwable cause) {
    if (cause instanceof UnknownStreamException) {
      return ExitCode.UNKNOWN_NAME;
    } else if (cause instanceof ChangesExpiredException
        || cause instanceof StreamReplacedException) {
      return ExitCode.CHANGES_LOST;
    } else if (cause instanceof IllegalArgumentException) {
      return ExitCode.USAGE;
    } else if (cause instanceof BraidException
        || cause instanceof SQLException
        || cause instanceof IOException) {
      return ExitCode.FAILED;
    }
    return ExitCode.BUG;
  }
}
