package dev.braid.server.command;

import dev.braid.reactor.Braid;
import dev.braid.server.console.Console;
import dev.braid.server.console.Source;
import dev.braid.server.http.Binding;
import dev.braid.server.http.Limits;
import dev.braid.server.http.Listener;
import java.io.IOException;
import java.time.Clock;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "console",
    header = "Shows any source in a browser, Phoenix included.",
    description =
        "The page draws the lineage as groups read it, and tails changes. It only reads. The options for tokens and TLS guard the page, and the source's own go in its URL.",
    footer = {"%nExample:", "  braid console http://localhost:8765"})
final class ConsoleCommand implements Subcommand {
  /** Not the port of a server, which may be the source. */
  private static final int PORT = 8766;

  @Mixin private final SourceOptions source = new SourceOptions();
  @Mixin private final ListenOptions listen = new ListenOptions(PORT);

  @Override
  public void run(Terminal terminal) throws IOException {
    Binding binding = listen.binding();
    try (Braid braid = source.connect()) {
      CompletableFuture<Void> stop = terminal.interrupt().watch();
      Console console = new Console(Source.of(braid, source.url(), false), Clock.systemUTC());
      try (Listener listener =
          ListenOptions.start(
              binding,
              terminal,
              () -> new Listener(binding, Limits.standard(), console.routes()))) {
        terminal.announce("The console is at " + listener.url());
        stop.join();
      }
    }
  }
}
