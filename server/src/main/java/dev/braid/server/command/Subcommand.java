package dev.braid.server.command;

/** One of the things that {@code braid} does, with its arguments already parsed. */
interface Subcommand {
  /** Returns if it succeeded. {@link Failure#report} explains whatever it throws. */
  void run(Terminal terminal) throws Exception;
}
