package dev.braid.server.command;

import static dev.braid.server.command.Run.braid;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code braid serve} in a process of its own, and docs/http.md. */
@Timeout(120)
class ServeTest {
  private static final Path PAGE = Path.of("../docs/http.md");
  private static final Pattern EXAMPLE =
      Pattern.compile("(?ms)^\\$ (curl [^\n]*)\n(.*?)(?=^\\$ |^```)");

  @TempDir private Path folder;

  @Test
  void everyCurlCommandOfTheManualPrintsWhatItShows() throws Exception {
    List<MatchResult> examples = EXAMPLE.matcher(Files.readString(PAGE)).results().toList();
    assertThat(examples).hasSizeGreaterThan(10);
    try (Jvms jvms = new Jvms(folder)) {
      Jvms.Serving server = jvms.serve("0", Map.of());
      for (MatchResult example : examples) {
        ProcessBuilder shell =
            new ProcessBuilder(
                "bash", "-c", example.group(1).replace(":8765", ":" + server.port()));
        shell.environment().put("no_proxy", "localhost");
        Process curl = shell.redirectErrorStream(true).start();
        try (BufferedReader out = curl.inputReader(UTF_8)) {
          for (String shown : example.group(2).lines().toList()) {
            assertThat(out.readLine())
                .as(example.group(1))
                .matches(Pattern.quote(shown).replace("...", "\\E.*\\Q"));
          }
        } finally {
          Jvms.kill(curl);
        }
      }
    }
  }

  @Test
  void everyCommandTakesItsUrlAndASignalStopsItCleanly() throws Exception {
    try (Jvms jvms = new Jvms(folder)) {
      Jvms.Serving server =
          jvms.serve("0", Map.of("BRAID_TOKEN", "hush", "BRAID_READ_TOKEN", "hush-read"));
      String url = server.url() + "?token=hush";
      braid(
              "sql",
              url,
              "-e",
              "CREATE TABLE t (k INTEGER PRIMARY KEY); CREATE CDC c ON t; INSERT INTO t VALUES (1)")
          .lines();
      assertThat(
              braid("tail", url + "-read", "c", "--group", "g", "--until-now", "--json")
                  .field("/op"))
          .containsExactly("INSERT");
      assertThat(braid("lineage", url, "c", "--json").json()).hasSize(1);
      assertThat(braid("groups", url, "c").out()).contains("\ng ");
      braid("groups", url + "-read", "c", "drop", "g").assertFailed(ExitCode.FAILED, "read-only");
      braid("sql", url, "-e", "SELECT 1;\nSELECT #").assertFailed(ExitCode.FAILED, "line 2", "  ^");
      braid("tail", url, "nope").assertFailed(ExitCode.UNKNOWN_NAME, "NOPE");
      Run refused = braid("sql", url + "-wrong", "-e", "SELECT 1");
      refused.assertFailed(ExitCode.UNAVAILABLE, "token is wrong");
      assertThat(refused.err()).doesNotContain("hush");
      Run fromVariable =
          Run.finish(
              jvms.start(
                  Main.class,
                  Map.of("BRAID_TOKEN", "hush"),
                  "sql",
                  server.url(),
                  "--json",
                  "-e",
                  "SELECT k FROM t"));
      assertThat(fromVariable.field("/K")).containsExactly("1");

      server.process().toHandle().destroy();
      Run stopped = Run.finish(server.process());
      assertThat(stopped.out() + stopped.err()).isEmpty();
      assertThat(
              braid(
                      "sql",
                      "jdbc:braid:file:" + folder.resolve("data"),
                      "--json",
                      "-e",
                      "SELECT k FROM t")
                  .field("/K"))
          .containsExactly("1");
    }
  }

  @Test
  void aWrongStartSaysWhyAndKeepsItsSecret() throws IOException {
    String data = "--data=" + folder;
    String empty = Files.writeString(folder.resolve("token"), "\n").toString();
    Map.of(
            List.of("--tokn", "hush"), "--tokn",
            List.of("--tokn=hush"), "--tokn",
            List.of("--token=hush", "--read-token=hush"), "must differ",
            List.of("--token=hush hush"), "one word",
            List.of("--token-file", empty), "one word",
            List.of("--token=hush", "--token-file", empty), "not both",
            List.of("--tls-cert", empty), "together",
            List.of("--port=70000"), "65535")
        .forEach(
            (options, cause) -> {
              Run run =
                  braid(
                      Stream.concat(Stream.of("serve", data), options.stream())
                          .toArray(String[]::new));
              run.assertFailed(ExitCode.USAGE, cause);
              assertThat(run.err()).doesNotContain("hush");
            });
    braid("serve", data + "/db", "--port=0", "--tls-cert", empty, "--tls-key", empty)
        .assertFailed(ExitCode.UNAVAILABLE, "PKCS #8");
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      braid("serve", data + "/db", "--port=" + taken.getLocalPort())
          .assertFailed(ExitCode.UNAVAILABLE, "in use");
    }
  }

  @Test
  void thePageNamesEveryOptionOfTheHelp() throws IOException {
    assertThat(Files.readString(PAGE))
        .contains(
            Pattern.compile("(?m)^ {4,8}(--[a-z-]+)")
                .matcher(braid("serve", "--help").out())
                .results()
                .map(option -> option.group(1))
                .toList());
  }
}
