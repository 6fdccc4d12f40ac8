package dev.braid.delivery.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs statements in a JVM of its own, prints the last one's rows, and waits to be killed. */
public final class OtherProcess implements AutoCloseable {
  public final String printed;
  private final Process process;

  public OtherProcess(Predicate<String> onClassPath, String... urlAndStatements)
      throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                    .filter(onClassPath)
                    .collect(Collectors.joining(File.pathSeparator)),
                OtherProcess.class.getName()));
    command.addAll(List.of(urlAndStatements));
    process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    printed = process.inputReader(UTF_8).readLine();
  }

  public static void main(String[] arguments) throws Exception {
    try (Statements sql = new Statements(arguments[0])) {
      System.out.println(sql.run(Arrays.copyOfRange(arguments, 1, arguments.length)));
      System.in.readAllBytes();
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
