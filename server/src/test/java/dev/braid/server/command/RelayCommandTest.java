package dev.braid.server.command;

import static dev.braid.reactor.TestDatabase.waitUntil;
import static dev.braid.server.command.Run.braid;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.server.api.Hook;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class RelayCommandTest {
  private final Hook hook = new Hook();
  @TempDir private Path folder;
  private String url;

  @BeforeEach
  void createStream() {
    url = "jdbc:braid:file:" + folder.resolve("data");
    braid(
            "sql",
            url,
            "-e",
            "CREATE TABLE t (k INTEGER PRIMARY KEY); CREATE CDC c ON t; INSERT INTO t VALUES (1)")
        .lines();
  }

  @AfterEach
  void closeHook() {
    hook.close();
  }

  private Run relay(String target, String... more) {
    return braid(
        Stream.concat(Stream.of("relay", url, "c", "--until-now", "--to", target), Stream.of(more))
            .toArray(String[]::new));
  }

  @Test
  void eachTargetGoesOnWhereItStopped() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("options"),
            Character.toString(0xFEFF) + "# Billing\r\n\r\nsecret = 'a=b' \r\nTIMEOUT=1ms\r\n");
    for (String target : List.of(hook.url(), hook.url())) {
      assertThat(relay(target, "--options-file", file.toString(), "-o", "timeout=30s").lines())
          .singleElement()
          .asString()
          .startsWith("Delivering to " + hook.url() + " as group relay-");
    }
    assertThat(relay(hook.url() + "?other", "-o", "secret=a=b").err())
        .contains("This target is new", "--group relay-webhook-");
    relay("binlog:" + folder.resolve("binlog"), "--group", "relay-webhook-0123abcd")
        .assertFailed(ExitCode.USAGE, "another kind");
    assertThat(hook.posts).hasSize(2).allMatch(post -> post.isSignedWith("a=b".getBytes(UTF_8)));
  }

  @Test
  void withNoSecretItMakesOneUpAndSaysSo() {
    Matcher secret = Pattern.compile("whsec_\\S+").matcher(relay(hook.url()).err());
    assertThat(secret.find()).isTrue();
    assertThat(hook.posts.get(0).isSignedWith(Hook.keyOf(secret.group()))).isTrue();
  }

  @Test
  void aRefusalEndsItAndTheNextRunRepeatsTheRequest() {
    hook.status = 401;
    relay(hook.url(), "-o", "SECRET=old").assertFailed(ExitCode.FAILED, "401");
    hook.status = 200;
    relay(hook.url(), "-o", "SECRET=new").lines();
    assertThat(hook.posts)
        .extracting(post -> post.id() + post.body())
        .hasSize(2)
        .containsOnly(hook.posts.get(0).id() + hook.posts.get(0).body());
  }

  @Test
  void ctrlCRepeatsNothing() {
    Interrupt interrupt = new Interrupt();
    CompletableFuture<Run> running =
        CompletableFuture.supplyAsync(
            () ->
                Run.writingTo(
                    OutputStream.nullOutputStream(),
                    interrupt,
                    "relay",
                    url,
                    "c",
                    "--to",
                    hook.url(),
                    "-o",
                    "SECRET=s"));
    waitUntil(() -> hook.posts.size() == 1);
    interrupt.request();
    running.join().lines();
    relay(hook.url(), "-o", "SECRET=s").lines();
    assertThat(hook.posts).hasSize(1);
  }

  @Test
  void aSecretComesFromTheEnvironment() throws Exception {
    try (Jvms jvms = new Jvms(folder)) {
      Run.finish(
              jvms.start(
                  Main.class,
                  Map.of("BRAID_SECRET", "s", "BRAID_PASSWORD", "for a binlog"),
                  "relay",
                  url,
                  "c",
                  "--until-now",
                  "--to",
                  hook.url()))
          .lines();
    }
    assertThat(hook.posts).singleElement().matches(post -> post.isSignedWith("s".getBytes(UTF_8)));
  }

  @Test
  void aMistakeIsNamedAndNoSecretIsShown() {
    Map<Run, String> runs =
        Map.of(
            relay("ftp://me:hush@127.0.0.1"), "binlog:DIRECTORY",
            relay(hook.url(), "-o", "SECERT=hush"), "Did you mean SECRET?",
            relay(hook.url(), "-o", "whsec_hush="), "NAME=VALUE",
            relay(hook.url(), "-o", "URL=hush"), "already gives URL");
    runs.forEach(
        (run, message) -> {
          run.assertFailed(ExitCode.USAGE, message);
          assertThat(run.err()).doesNotContainIgnoringCase("hush");
        });
    Run sql =
        braid("sql", url, "-e", "CREATE CHANGE STREAM s ON t WITH (SECRET = 'hush' URL = '')");
    sql.assertFailed(ExitCode.FAILED, "Syntax error");
    assertThat(sql.err()).doesNotContain("hush");
  }

  @Test
  void aShortSqlRunShowsTheSecretAndDeliversBeforeItEnds() {
    String secret =
        braid(
                "sql",
                url,
                "--json",
                "-e",
                "CREATE CHANGE STREAM s ON t WITH (URL = '" + hook.url() + "')")
            .field("/SECRET")
            .get(0);
    braid("sql", url, "-e", "INSERT INTO t VALUES (2)").lines();
    assertThat(hook.posts).singleElement().matches(post -> post.isSignedWith(Hook.keyOf(secret)));
  }
}
