package dev.braid.server.command;

import dev.braid.core.BraidException;
import dev.braid.server.api.Server;
import dev.braid.server.http.Binding;
import dev.braid.server.http.Limits;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    header = "Serves a database over HTTP.",
    description =
        "Other processes then reach it by its URL, with SQL, the SDK, JDBC, long-poll and SSE. Ctrl-C stops it cleanly.",
    footer = {"%nExample:", "  braid serve --data ./data"})
final class ServeCommand implements Subcommand {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      order = 1,
      description = "The database's directory, which is made if it is missing. Default: ./data.")
  private String data = "./data";

  @Mixin private final ListenOptions listen = new ListenOptions();

  @Override
  public void run(Terminal terminal) {
    Binding binding = listen.binding();
    CompletableFuture<Void> stop = terminal.interrupt().watch();
    try (Server server = start(binding)) {
      if (!binding.address().isLoopbackAddress() && binding.tls() == null) {
        terminal.say(
            "Tokens and rows will cross the network in the clear. Add --tls-cert and --tls-key.");
      }
      terminal.out().line("Serving " + data + " at " + server.url());
      terminal.out().flush();
      stop.join();
    }
  }

  private Server start(Binding binding) {
    try {
      return new Server("jdbc:braid:file:" + data, binding, Limits.standard());
    } catch (BraidException e) {
      throw ExitCode.UNAVAILABLE.failure(String.valueOf(e.getMessage()));
    }
  }
}
