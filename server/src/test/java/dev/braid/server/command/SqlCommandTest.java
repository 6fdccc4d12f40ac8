package dev.braid.server.command;

import static dev.braid.server.command.Run.braid;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlCommandTest {
  @TempDir private Path folder;
  private String url;

  @BeforeEach
  void createTable() {
    url = "jdbc:braid:mem:" + folder;
    braid("sql", url, "-e", "CREATE TABLE t (k INTEGER PRIMARY KEY, a VARCHAR)").lines();
  }

  @Test
  void aTableLinesUpAndShowsNoControlCharacter() {
    assertThat(
            braid(
                    "sql",
                    url,
                    "-e",
                    "INSERT INTO t VALUES (1, '東京'), (20, 'a\u001b[2J\nb'), (3, NULL) -- three",
                    "-e",
                    "SELECT a, k FROM t")
                .lines())
        .containsExactly(
            "OK, 3 rows",
            "A               K",
            "─────────────  ──",
            "東京            1",
            "NULL            3",
            "a\\u001b[2J\\nb  20",
            "(3 rows)");
  }

  @Test
  void writesAfterBeginCountOnlyWithTheirCommit() {
    braid(
            "sql",
            url,
            "-e",
            "BEGIN; INSERT INTO t (k) VALUES (1); INSERT INTO t (k) VALUES (2); commit work; INSERT INTO t (k) VALUES (3);"
                + " start transaction; INSERT INTO t (k) VALUES (4); ROLLBACK; COMMIT")
        .lines();
    braid("sql", url, "-e", "BEGIN; INSERT INTO t (k) VALUES (5)")
        .assertFailed(ExitCode.FAILED, "no COMMIT");
    braid("sql", url, "-e", "BEGIN; INSERT INTO t (k) VALUES (6); SELECT 1 / 0; COMMIT")
        .assertFailed(ExitCode.FAILED, "22012");
    braid("sql", url, "-e", "BEGIN; INSERT INTO t (k) VALUES (7); BEGIN; COMMIT")
        .assertFailed(ExitCode.FAILED, "open already");

    assertThat(braid("sql", url, "--json", "-e", "SELECT k FROM t").field("/K"))
        .containsExactly("1", "2", "3");
  }

  @Test
  void jsonHoldsEveryValueExactlyAndNothingElse() {
    String script =
        """
        CREATE TABLE v (k BIGINT PRIMARY KEY, d DECIMAL, t DATE, b VARBINARY, x INTEGER ARRAY, f BOOLEAN, n VARCHAR);
        UPSERT INTO v VALUES (9007199254740993, 0.1234567890123456789012, TO_DATE('2024-03-05 13:14:15.678'), X'00FF', ARRAY[1, 2], TRUE, NULL);
        SELECT k, d, t, b, x, f, n, k FROM v
        """;
    assertThat(Run.reading(script.getBytes(UTF_8), false, "sql", url, "--json").lines())
        .containsExactly(
            """
            {"K":9007199254740993,"D":0.1234567890123456789012,"T":"2024-03-05T13:14:15.678Z",\
            "B":"AP8=","X":[1,2],"F":true,"N":null,"K_2":9007199254740993}\
            """);
  }

  @Test
  void aScriptStopsAtItsFirstErrorAndNamesTheFilesLine() throws IOException {
    Path script =
        Files.writeString(
            folder.resolve("load.sql"),
            "\uFEFF-- saved on Windows\r\nupsert into t values (1, 'a;b');\r\n\r\nSELECT k,\r\n  nope FROM t;\r\nUPSERT INTO t VALUES (2, 'b');\r\n");

    braid("sql", url, "-f", script.toString())
        .assertFailed(
            ExitCode.FAILED,
            "load.sql, line 5: ",
            "NOPE",
            "[SQLSTATE 42703]\n    nope FROM t\n    ^");
    assertThat(braid("sql", url, "--json", "-e", "SELECT * FROM t").field("/A"))
        .containsExactly("a;b");
  }

  @Test
  void aPersonAtATerminalGoesOnAfterAMistake() {
    Run run =
        Run.reading("SELEC 1;\nUPSERT INTO t VALUES (1, 'a');\n".getBytes(UTF_8), true, "sql", url);
    assertThat(run.err()).startsWith("braid> ").contains("42P00");
    assertThat(run.out()).isEqualTo("OK, 1 row\n");
  }

  @Test
  void textThatIsNotUtf8IsRefusedAndNotStored() {
    Run.reading("UPSERT INTO t VALUES (1, 'café');".getBytes(ISO_8859_1), false, "sql", url)
        .assertFailed(ExitCode.FAILED, "Save it as UTF-8");
    braid("sql", url, "-e", "UPSERT INTO t VALUES (1, 'caf\uFFFD')")
        .assertFailed(ExitCode.USAGE, "LC_ALL");
    assertThat(braid("sql", url, "--json", "-e", "SELECT * FROM t").lines()).isEmpty();
  }

  @Test
  void aMissingScriptIsNamed() {
    braid("sql", url, "-f", folder.resolve("nope.sql").toString())
        .assertFailed(ExitCode.FAILED, "nope.sql");
  }
}
