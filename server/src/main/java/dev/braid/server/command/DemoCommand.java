package dev.braid.server.command;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.braid.server.api.Server;
import dev.braid.server.demo.Demo;
import dev.braid.server.demo.Shop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    header = "Shows the main job, with no set-up.",
    description =
        "It keeps a copy of a table through splits, merges and a restart, in a temporary database, and then checks the copy.")
final class DemoCommand implements Subcommand {
  @Option(
      names = "--serve",
      order = 1,
      description =
          "Instead, serve a busy shop until Ctrl-C, to be watched in the console. The other options go with this.")
  private boolean serve;

  @Mixin private final ListenOptions listen = new ListenOptions(ListenOptions.SERVER_PORT);

  @Override
  public void run(Terminal terminal) throws IOException, SQLException {
    // Ctrl-C lets the demo come to its end, so that it removes its folder.
    CompletableFuture<Void> stop = terminal.interrupt().watch();
    Path folder = Files.createTempDirectory("braid-demo");
    try {
      String url = "jdbc:braid:file:" + folder;
      if (serve) {
        serve(url, terminal, stop);
      } else if (!new Demo(url, terminal::announce).run()) {
        throw ExitCode.BUG.failure("The copy differs from the table. Please report this.");
      }
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private void serve(String url, Terminal terminal, CompletableFuture<Void> stop)
      throws SQLException {
    try (Server server = ServeCommand.start(url, listen.binding(), terminal)) {
      new Shop(url, Clock.systemUTC(), new SplittableRandom())
          .run(
              () -> terminal.announce("A busy shop is running. Watch it at " + server.url()), stop);
    }
  }
}
