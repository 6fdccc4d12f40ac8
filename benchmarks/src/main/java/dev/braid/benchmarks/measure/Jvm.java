package dev.braid.benchmarks.measure;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Starts another JVM with this one's class path and options. */
public final class Jvm {
  private Jvm() {}

  /** Its errors go where this JVM's go. */
  public static ProcessBuilder of(List<String> flags, Class<?> main, String... arguments)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(flags);
    command.add("-Dfile.encoding=UTF-8");
    System.getProperties().stringPropertyNames().stream()
        .filter(name -> name.startsWith(Options.PREFIX))
        .forEach(name -> command.add("-D" + name + "=" + System.getProperty(name)));
    Optional<Path> profiles = Options.get("profile").map(Path::of);
    if (profiles.isPresent()) {
      String name = Options.get("name").orElse("") + "-" + main.getSimpleName() + "-";
      Path file = Files.createTempFile(Files.createDirectories(profiles.get()), name, ".jfr");
      command.add("-XX:StartFlightRecording=settings=profile,filename=" + file);
      command.add("-Xlog:jfr+startup=off");
    }
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
  }

  /** The processor time that this JVM, and the running ones that it started, have used. */
  public static Duration processorTime() {
    ProcessHandle self = ProcessHandle.current();
    return Stream.concat(Stream.of(self), self.children())
        .flatMap(process -> process.info().totalCpuDuration().stream())
        .reduce(Duration.ZERO, Duration::plus);
  }
}
