package dev.braid.server.command;

import java.util.List;

/** How the command ended. */
enum ExitCode {
  OK(0, "Done."),
  FAILED(1, "A statement, a delivery or the use of a file failed."),
  USAGE(2, "The command line is wrong."),
  UNAVAILABLE(3, "The database cannot be opened or reached."),
  UNKNOWN_NAME(4, "There is no such stream or group."),
  CHANGES_LOST(5, "Unread changes have expired, or the stream was dropped."),
  BUG(70, "A fault in Braid itself."),
  INTERRUPTED(130, "Stopped by Ctrl-C."),
  PIPE_CLOSED(141, "The reader of the output went away.");

  final int number;
  final String meaning;

  ExitCode(int number, String meaning) {
    this.number = number;
    this.meaning = meaning;
  }

  Failure failure(String message) {
    return new Failure(this, List.of(message));
  }
}
