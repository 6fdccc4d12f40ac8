package dev.braid.server.command;

import static dev.braid.server.command.Run.braid;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableList;
import java.io.File;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
}
