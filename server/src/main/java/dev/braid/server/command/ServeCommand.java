package dev.braid.server.command;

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
        "Other processes then reach it by its URL, with SQL, the SDK, JDBC, long-poll and SSE, and a browser finds the console there. Ctrl-C stops it cleanly.",
    footer = {"%nExample:", "  braid serve --data ./data"})
final class ServeCommand implements Subcommand {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      order = 1,
      description = "The database's directory, which is made if it is missing. Default: ./data.")
  private String data = "./data";

  @Mixin private final ListenOptions listen = new ListenOptions(ListenOptions.SERVER_PORT);

  @Override
  public void run(Terminal terminal) {
    Binding binding = listen.binding();
    CompletableFuture<Void> stop = terminal.interrupt().watch();
    try (Server server = start("jdbc:braid:file:" + data, binding, terminal)) {
      terminal.announce("Serving " + data + " at " + server.url());
      stop.join();
    }
  }

  static Server start(String url, Binding binding, Terminal terminal) {
    return ListenOptions.start(
        binding, terminal, () -> new Server(url, binding, Limits.standard()));
  }
}
