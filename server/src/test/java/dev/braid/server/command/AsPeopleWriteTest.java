package dev.braid.server.command;

import static dev.braid.server.command.Run.braid;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.core.Start;
import dev.braid.core.wire.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Scripts, token files and instants, in the forms that editors and people give them. */
class AsPeopleWriteTest {
  private static final String SCRIPT =
      """
      UPSERT INTO t VALUES (1, 'a;é');
      SELECT a FROM t;
      """;

  @TempDir private Path folder;
  private String url;

  @BeforeEach
  void createTable() {
    url = "jdbc:braid:mem:" + folder;
    braid(
            "sql",
            url,
            "-e",
            "CREATE TABLE t (k INTEGER PRIMARY KEY, a VARCHAR); CREATE CHANGE STREAM s ON t; CREATE CONSUMER GROUP g ON s")
        .lines();
  }

  private List<Run> runs(byte[] script) throws IOException {
    return List.of(
        braid(
            "sql",
            url,
            "--json",
            "-f",
            Files.write(folder.resolve("script.sql"), script).toString()),
        Run.reading(script, false, "sql", url, "--json"));
  }

  static Stream<String> scripts() {
    return Stream.of(
        "\uFEFF" + SCRIPT,
        SCRIPT.replace("\n", "\r\n"),
        SCRIPT.toLowerCase(Locale.ROOT),
        SCRIPT.replace("t;\n", "t"),
        "-- it's; a comment\n" + SCRIPT.replace(";\n", "; /* ; */ ;\n\n") + "// the end",
        ("-- a comment\n" + SCRIPT).replace('\n', '\r'));
  }

  @ParameterizedTest
  @MethodSource("scripts")
  void aScriptRunsLikeACleanOne(String script) throws IOException {
    assertThat(runs(script.getBytes(UTF_8)))
        .allSatisfy(run -> assertThat(run.field("/A")).containsExactly("a;é"));
  }

  @Test
  void aFileInUtf16IsRefusedWithTheCause() throws IOException {
    for (byte[] script :
        List.of(
            ("\uFEFF" + SCRIPT).getBytes(UTF_16LE),
            ("\uFEFF" + SCRIPT).getBytes(UTF_16BE),
            "SELECT 1".getBytes(UTF_16LE))) {
      runs(script).forEach(run -> run.assertFailed(ExitCode.FAILED, "as UTF-8"));
    }
    Path token = Files.write(folder.resolve("token"), "\uFEFFsecret\r\n".getBytes(UTF_16LE));
    assertThatThrownBy(() -> Endpoint.readToken(token)).hasMessageContaining("as UTF-8");
    assertThat(Endpoint.readToken(Files.writeString(token, "\uFEFFsecret \r\n\r\n")))
        .isEqualTo("secret");
  }

  @Test
  void aLineBreakAndABackslashDoNotLookTheSame() {
    assertThat(braid("sql", url, "-e", "SELECT 'a\nb' AS x, 'a\\\\nb' AS y").lines())
        .contains("a\\nb  a\\\\nb");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2124-01-15",
        "2124-01-15 00:00:00",
        "2124-01-15T05:30:00+05:30",
        "2124-01-14 16:00-0800"
      })
  void anInstantMayHaveAnOffsetASpaceOrNoTime(String instant) {
    assertThat(
            braid(
                    "sql",
                    url,
                    "--json",
                    "-e",
                    """
        UPSERT INTO t VALUES (1, 'a');
        ALTER CONSUMER GROUP g ON s SEEK '%2$s';
        SHOW CHANGES FOR t SINCE '%1$s';
        SELECT TIMESTAMP '%1$s' AS w"""
                        .formatted(instant, instant.replace("2124", "2024")))
                .field("/W"))
        .containsExactly("2124-01-15T00:00:00Z");
    assertThat(Arguments.start(instant)).isEqualTo(Start.at(Instant.parse("2124-01-15T00:00:00Z")));
  }
}
