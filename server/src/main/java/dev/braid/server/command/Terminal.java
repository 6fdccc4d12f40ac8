package dev.braid.server.command;

import dev.braid.server.text.Printable;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What a command has of the world outside.
 *
 * @param err flushes each line
 * @param interactive whether a person types the input
 */
record Terminal(
    InputStream in, StandardOutput out, PrintWriter err, boolean interactive, Interrupt interrupt) {
  /** Prints a line at once, for a command that goes on running. */
  void announce(String line) {
    out.line(line);
    out.flush();
  }

  /** Tells the user something that is not the command's output. */
  void say(String message) {
    say(List.of(message));
  }

  void say(List<String> lines) {
    err.println(
        lines.stream().map(Printable::escape).collect(Collectors.joining("\n", "braid: ", "")));
  }
}
