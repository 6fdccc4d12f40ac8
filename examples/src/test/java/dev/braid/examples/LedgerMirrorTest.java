package dev.braid.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class LedgerMirrorTest {
  @TempDir Path directory;

  @Test
  @Timeout(180)
  void afterKillsTheMirrorHasEachTransferExactlyOnce() throws Exception {
    for (int kill = 0; kill < 2; kill++) {
      Process process = start();
      try (BufferedReader out = process.inputReader(UTF_8)) {
        assertThat(out.readLine()).endsWith("transfers made");
        assertThat(out.readLine()).endsWith("transfers made");
      } finally {
        process.destroyForcibly().waitFor();
      }
      assertThat(
              query(
                  LedgerMirror.mirrorUrl(directory),
                  "SELECT COALESCE(SUM(balance), 0) FROM balances"))
          .containsExactly("[0]");
    }

    Process last = start();
    assertThat(new String(last.getInputStream().readAllBytes(), UTF_8)).contains("add up to 0.00");
    assertThat(last.waitFor()).isZero();
    assertThat(
            query(
                LedgerMirror.mirrorUrl(directory),
                "SELECT account, balance, entries FROM balances ORDER BY account"))
        .hasSize(10)
        .isEqualTo(
            query(
                LedgerMirror.ledgerUrl(directory),
                "SELECT account, SUM(amount), COUNT(*) FROM entries GROUP BY account ORDER BY account"));
  }

  private Process start() throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            // A JVM that is killed leaves RocksDB's native library behind.
            "-Djava.io.tmpdir=" + directory,
            "-cp",
            System.getProperty("java.class.path"),
            LedgerMirror.class.getName(),
            directory.toString())
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }

  /** Each row as a list of numbers with no trailing zeros. */
  private static List<String> query(String url, String sql) {
    return JdbcClient.create(new DriverManagerDataSource(url))
        .sql(sql)
        .query(
            (row, index) -> {
              List<String> values = new ArrayList<>();
              for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                values.add(row.getBigDecimal(i).stripTrailingZeros().toPlainString());
              }
              return values.toString();
            })
        .list();
  }
}
