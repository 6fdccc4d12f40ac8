package dev.braid.server.command;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Loads Phoenix's client apart from Braid's own libraries, so that their versions cannot clash. It
 * shares only SLF4J, which keeps the client's logging quiet.
 */
final class ClientJars {
  private ClientJars() {}

  /**
   * Takes a class path as Java does, {@code DIR/*} included, but refuses an entry that is missing.
   */
  static ClassLoader load(String classPath) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (String entry : Splitter.on(File.pathSeparator).omitEmptyStrings().split(classPath)) {
      boolean wildcard = entry.endsWith("*");
      Path path = Path.of(wildcard ? entry.substring(0, entry.length() - 1) : entry);
      if (!Files.exists(path)) {
        throw ExitCode.USAGE.failure("--classpath names " + path + ", which does not exist.");
      }
      for (Path file : wildcard ? jarsIn(path) : List.of(path)) {
        urls.add(file.toUri().toURL());
      }
    }
    return new URLClassLoader(urls.toArray(URL[]::new), new PlatformAndLogging());
  }

  private static List<Path> jarsIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(".jar")).sorted().toList();
    }
  }

  private static final class PlatformAndLogging extends ClassLoader {
    PlatformAndLogging() {
      super(getPlatformClassLoader());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      return name.startsWith("org.slf4j.")
          ? ClientJars.class.getClassLoader().loadClass(name)
          : super.findClass(name);
    }
  }
}
