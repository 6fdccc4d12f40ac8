package dev.braid.server.command;

import static dev.braid.server.command.Run.finish;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The command in JVMs of its own, under the C locale and a distant time zone. */
@Timeout(120)
class ProcessTest {
  private static final String URL = "jdbc:braid:file:data";

  @TempDir private Path folder;
  private Jvms jvms;

  @BeforeEach
  void prepare() {
    jvms = new Jvms(folder);
  }

  @AfterEach
  void endProcesses() {
    jvms.close();
  }

  @Test
  void aScriptsChangesAreReadByAnotherProcess() throws Exception {
    Files.writeString(
        folder.resolve("orders.sql"),
        """
        CREATE TABLE orders (id BIGINT PRIMARY KEY, city VARCHAR, placed DATE);
        CREATE CDC orders_cdc ON orders;
        UPSERT INTO orders VALUES (1, 'Zürich', TO_DATE('2024-03-05 13:14:15.678'));
        ALTER TABLE orders SPLIT AT (1);
        DELETE FROM orders WHERE id = 1;
        """);
    finish(start("sql", URL, "-f", "orders.sql")).lines();

    Run tail = finish(start("tail", URL, "orders_cdc", "--until-now", "--json"));

    assertThat(tail.field("/op")).containsExactly("INSERT", "DELETE");
    assertThat(tail.json().get(0).get("after"))
        .hasToString("{\"ID\":1,\"CITY\":\"Zürich\",\"PLACED\":\"2024-03-05T13:14:15.678Z\"}");
  }

  @Test
  void aDirectoryIsHeldUntilItsProcessIsSignalledAndHasStoppedCleanly() throws Exception {
    String url = createStream(1);
    Process holder = start("tail", URL, "c", "--group", "g");
    try (BufferedReader out = holder.inputReader(UTF_8)) {
      assertThat(out.readLine()).contains("INSERT");
      Run.braid("sql", url, "-e", "SELECT 1").assertFailed(ExitCode.UNAVAILABLE, "another process");

      holder.toHandle().destroy();

      assertThat(finish(holder).err()).isEmpty();
    }
    assertThat(Run.braid("tail", url, "c", "--group", "g", "--until-now").lines()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"--json", "--group=g"})
  void aClosedPipeEndsTheCommandQuietly(String option) throws Exception {
    createStream(5000);
    Process tail = start("tail", URL, "c", option);
    tail.getInputStream().close();

    assertThat(tail.waitFor()).isEqualTo(ExitCode.PIPE_CLOSED.number);
    assertThat(tail.getErrorStream()).isEmpty();
  }

  private String createStream(int rows) {
    String url = "jdbc:braid:file:" + folder.resolve("data");
    String insert =
        IntStream.range(0, rows)
            .mapToObj(k -> "(" + k + ")")
            .collect(Collectors.joining(",", "INSERT INTO t VALUES ", ""));
    Run.braid(
            "sql",
            url,
            "-e",
            "CREATE TABLE t (k INTEGER PRIMARY KEY); CREATE CDC c ON t; " + insert)
        .lines();
    return url;
  }

  private Process start(String... arguments) throws IOException {
    return jvms.start(Main.class, Map.of(), arguments);
  }
}
