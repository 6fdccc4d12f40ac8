package dev.braid.benchmarks.workload;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.braid.benchmarks.measure.Jvm;
import dev.braid.server.command.Main;
import java.io.IOException;
import java.util.List;

/** {@code braid serve}, in another process with a 512 MB heap. */
public final class Served implements AutoCloseable {
  public final String url;
  private final Process server;

  /** Serves a directory beside that of a file database. */
  public Served(String beside) throws IOException {
    String directory = beside.substring("jdbc:braid:file:".length()) + "-served";
    server =
        Jvm.of(
                List.of("-Xmx512m", "-XX:+UseSerialGC"),
                Main.class,
                "serve",
                "--port=0",
                "--data=" + directory)
            .start();
    String line = server.inputReader(UTF_8).readLine();
    checkState(line != null, "The server did not start.");
    url = line.substring(line.lastIndexOf(' ') + 1);
  }

  public String jdbcUrl() {
    return "jdbc:braid:" + url;
  }

  @Override
  public void close() {
    server.destroy();
    server.onExit().join();
  }
}
