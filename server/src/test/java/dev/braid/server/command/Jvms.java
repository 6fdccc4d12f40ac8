package dev.braid.server.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Starts JVMs under the C locale and a distant time zone, and kills those that are left. */
final class Jvms implements AutoCloseable {
  /** A running command that listens. */
  record Serving(Process process, String url) {
    String port() {
      return url.substring(url.lastIndexOf(':') + 1);
    }
  }

  private final Path folder;
  private final Path jar;
  private final List<Process> started = new ArrayList<>();

  Jvms(Path folder) {
    this(folder, null);
  }

  /** With a jar, that is run in place of any main class. */
  Jvms(Path folder, Path jar) {
    this.folder = folder;
    this.jar = jar;
  }

  Process start(Class<?> main, Map<String, String> environment, String... arguments)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Duser.timezone=Asia/Kathmandu"));
    command.add("-Djava.io.tmpdir=" + folder);
    command.addAll(
        jar == null
            ? List.of("-cp", System.getProperty("java.class.path"), main.getName())
            : List.of("-jar", jar.toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    started.add(builder.start());
    return Iterables.getLast(started);
  }

  /** Returns once the server listens. */
  Serving serve(String port, Map<String, String> environment) throws IOException {
    return listen(environment, "Serving ./data", "serve", "--port", port);
  }

  /** Returns once a command has said these words, and where it listens. */
  Serving listen(Map<String, String> environment, String words, String... arguments)
      throws IOException {
    Process process = start(Main.class, environment, arguments);
    String line = process.inputReader(UTF_8).readLine();
    if (line == null) {
      throw new AssertionError(new String(process.getErrorStream().readAllBytes(), UTF_8));
    }
    assertThat(line).startsWith(words + " at http://127.0.0.1:");
    return new Serving(process, line.substring(line.indexOf("http")));
  }

  static void kill(Process process) {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    started.forEach(Jvms::kill);
  }
}
