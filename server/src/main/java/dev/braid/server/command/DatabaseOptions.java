package dev.braid.server.command;

import dev.braid.core.BraidException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The database that a command works on, and the driver that reaches it. */
final class DatabaseOptions {
  /** Opens a URL. */
  interface Opener<T> {
    T open(String url) throws SQLException;
  }

  private static final String FILE_URL = "jdbc:braid:file:";

  @Parameters(
      index = "0",
      paramLabel = "URL",
      description =
          "jdbc:braid:file:DIR, jdbc:braid:mem:NAME, http://HOST:PORT or jdbc:phoenix:HOST:PORT.")
  private String url = "";

  @Option(
      names = "--classpath",
      paramLabel = "JARS",
      order = 50,
      description = "Phoenix: its client's jars and configuration folder, as for java -cp.")
  private @Nullable String classPath;

  String url() {
    return url;
  }

  /**
   * Opening a file database creates it, which a mistyped path must not do to one who only reads.
   */
  void requireExisting() {
    if (url.startsWith(FILE_URL) && !Files.exists(Path.of(url.substring(FILE_URL.length())))) {
      throw ExitCode.UNAVAILABLE.failure(
          "There is no database at " + url + ". Check the path. 'braid sql' creates one.");
    }
  }

  /** Opens the database, with the client's jars where a driver is looked for. */
  <T> T open(Opener<T> opener) throws IOException {
    Thread thread = Thread.currentThread();
    ClassLoader own = thread.getContextClassLoader();
    if (url.startsWith("jdbc:phoenix")) {
      if (classPath == null) {
        throw ExitCode.USAGE.failure(
            "A Phoenix URL needs Phoenix's client. Add --classpath with phoenix-client-embedded's jar.");
      }
      thread.setContextClassLoader(ClientJars.load(classPath));
    }
    try {
      return opener.open(url);
    } catch (SQLException | BraidException e) {
      throw ExitCode.UNAVAILABLE.failure(String.valueOf(e.getMessage()));
    } catch (NoClassDefFoundError e) {
      throw ExitCode.UNAVAILABLE.failure(
          "The class " + e.getMessage() + " is missing. Add its jar to --classpath.");
    } finally {
      thread.setContextClassLoader(own);
    }
  }
}
