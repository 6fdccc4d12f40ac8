package dev.braid.server.command;

import static dev.braid.server.command.Run.braid;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ObjectArrays;
import java.io.File;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClientJarsTest {
  private static final String URL = "jdbc:phoenix:localhost";

  @Test
  void theClientSharesLoggingAndNoOtherLibrary(@TempDir Path folder) throws Exception {
    Path jar = Files.createFile(folder.resolve("client.jar"));
    Files.createFile(folder.resolve("notes.txt"));
    try (URLClassLoader client =
        (URLClassLoader) ClientJars.load(folder + "/*" + File.pathSeparator + folder)) {
      assertThat(client.getURLs())
          .extracting(url -> Path.of(url.getPath()))
          .containsExactly(jar, folder);
      assertThat(client.loadClass("org.slf4j.Logger")).isSameAs(Class.forName("org.slf4j.Logger"));
      assertThat(client.loadClass("java.sql.Driver")).isSameAs(java.sql.Driver.class);
      assertThatThrownBy(() -> client.loadClass(ImmutableList.class.getName()))
          .isInstanceOf(ClassNotFoundException.class);
    }
  }

  @Test
  void aPhoenixUrlWithoutItsClientSaysWhatToAdd(@TempDir Path folder) {
    braid("tail", URL, "c").assertFailed(ExitCode.USAGE, "--classpath");
    braid("tail", URL, "c", "--classpath", "nope.jar").assertFailed(ExitCode.USAGE, "nope.jar");
    braid("sql", URL, "--classpath", folder.toString())
        .assertFailed(ExitCode.UNAVAILABLE, "phoenix-client-embedded");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sql URL -e x", "tail URL c", "console URL --port=0"})
  void theDriverOnTheClassPathIsTheOneThatConnects(String line, @TempDir Path folder)
      throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("Client.java"),
            """
            import java.sql.*;
            import java.util.Properties;
            public class Client implements Driver {
              public Connection connect(String url, Properties given) throws SQLException {
                throw new SQLException("The stand-in has no cluster.", "08004");
              }
              public boolean acceptsURL(String url) { return true; }
              public DriverPropertyInfo[] getPropertyInfo(String url, Properties given) { return null; }
              public int getMajorVersion() { return 0; }
              public int getMinorVersion() { return 0; }
              public boolean jdbcCompliant() { return false; }
              public java.util.logging.Logger getParentLogger() { return null; }
            }
            """);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-cp", folder.toString(), source.toString()))
        .isZero();
    Files.writeString(
        Files.createDirectories(folder.resolve("META-INF/services")).resolve("java.sql.Driver"),
        "Client");

    braid(ObjectArrays.concat(line.replace("URL", URL).split(" "), "--classpath=" + folder))
        .assertFailed(ExitCode.UNAVAILABLE, "The stand-in has no cluster.");
  }
}
