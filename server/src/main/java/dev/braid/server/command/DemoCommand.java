package dev.braid.server.command;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.braid.server.demo.Demo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.function.Consumer;
import picocli.CommandLine.Command;

@Command(
    name = "demo",
    header = "Shows the main job, with no set-up.",
    description =
        "It keeps a copy of a table through splits, merges and a restart, in a temporary database, and then checks the copy.")
final class DemoCommand implements Subcommand {
  @Override
  public void run(Terminal terminal) throws IOException, SQLException {
    // Ctrl-C lets the demo's few seconds run out, so that it removes its folder.
    var unused = terminal.interrupt().watch();
    Path folder = Files.createTempDirectory("braid-demo");
    try {
      Consumer<String> lines =
          line -> {
            terminal.out().line(line);
            terminal.out().flush();
          };
      if (!new Demo("jdbc:braid:file:" + folder, lines).run()) {
        throw ExitCode.BUG.failure("The copy differs from the table. Please report this.");
      }
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }
}
