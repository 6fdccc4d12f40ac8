package dev.braid.server.command;

import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import reactor.util.Loggers;

/**
 * All that the command shows of logging: a line when the SDK starts to ride out an outage, and one
 * when it is over. Without them, an outage would look like a quiet stream.
 */
final class OutageNotices extends Handler {
  private final Terminal terminal;

  private OutageNotices(Terminal terminal) {
    this.terminal = terminal;
  }

  static void install(Terminal terminal) {
    LogManager.getLogManager().reset();
    Logger.getLogger("").addHandler(new OutageNotices(terminal));
    Loggers.useJdkLoggers();
  }

  /** A severe record, or one about the output, is a failure that the command reports itself. */
  @Override
  public void publish(LogRecord record) {
    Throwable cause = record.getThrown();
    if (String.valueOf(record.getLoggerName()).startsWith("dev.braid.")
        && !record.getLevel().equals(Level.SEVERE)
        && !(cause instanceof StandardOutput.Failed)) {
      terminal.say(record.getMessage() + (cause == null ? "" : " " + cause.getMessage()));
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}
}
