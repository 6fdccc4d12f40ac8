package dev.braid.server.command;

import static dev.braid.reactor.TestDatabase.waitUntil;
import static dev.braid.server.command.Run.braid;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** {@code tail}, {@code lineage} and {@code groups}. */
@Timeout(60)
class StreamCommandsTest {
  @TempDir private Path folder;
  private String url;

  @BeforeEach
  void createStream() {
    url = "jdbc:braid:mem:" + folder;
    sql(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, a VARCHAR); CREATE CDC c ON t; INSERT INTO t VALUES (1, 'a'), (9, 'it''s\n')");
    sql("ALTER TABLE t SPLIT AT (5); UPDATE t SET a = NULL WHERE k = 1; DELETE FROM t WHERE k = 9");
  }

  @Test
  void tailShowsEachChangeOnOneLine() {
    assertThat(braid("tail", url, "c", "--until-now").lines())
        .map(line -> line.split("  ", 3)[2])
        .containsExactly(
            "INSERT  T K=1  A='a'",
            "INSERT  T K=9  A='it''s\\n'",
            "UPDATE  T K=1  A='a' → NULL",
            "DELETE  T K=9  A='it''s\\n'");
  }

  @Test
  void tailStartsWhereItIsTold() {
    String afterSplit = tail().field("/event_time").get(2);
    assertThat(tail("--from", "NOW").lines()).isEmpty();
    assertThat(tail("--from", afterSplit).field("/op")).containsExactly("UPDATE", "DELETE");
    assertThat(tail("--from", "snapshot").field("/origin")).containsExactly("SNAPSHOT");

    String position = tail("--print-position").err().strip();
    sql("UPSERT INTO t VALUES (2, 'b')");
    assertThat(tail("--from", position).field("/key/K")).containsExactly("2");
    tail("--from", position.substring(0, position.length() - 3))
        .assertFailed(ExitCode.USAGE, "not a position");
    sql("DROP CDC c ON t; CREATE CDC c ON t");
    tail("--from", position).assertFailed(ExitCode.CHANGES_LOST, "was dropped", "--from snapshot");
  }

  @Test
  void aGroupGoesOnWhereItStoppedAndCanBeMovedAndDropped() {
    assertThat(tail("--group", "g").lines()).hasSize(4);
    assertThat(braid("groups", url, "c", "--json").field("/lag_ms")).containsExactly("0");
    sql("UPSERT INTO t VALUES (2, 'b')");
    Run resumed = tail("--group", "g", "--from", "earliest");
    assertThat(resumed.out()).hasLineCount(1);
    assertThat(resumed.err()).contains("Group g exists");

    braid("groups", url, "c", "seek", "G", "earliest")
        .assertFailed(ExitCode.UNKNOWN_NAME, "no group G", "has g");
    assertThat(braid("groups", url, "c", "seek", "g", "earliest", "--json").field("/group"))
        .containsExactly("g");
    assertThat(tail("--group", "g").lines()).hasSize(5);
    braid("groups", url, "c", "drop", "g").lines();
    assertThat(braid("groups", url, "c", "--json").lines()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"Broken pipe,PIPE_CLOSED", "No space left on device,FAILED"})
  void aGroupNeverPassesAnEventThatWasNotWrittenOut(String error, ExitCode expected) {
    sql(
        IntStream.range(100, 3100)
            .mapToObj(k -> "(" + k + ", 'x')")
            .collect(Collectors.joining(",", "INSERT INTO t VALUES ", "")));
    ByteArrayOutputStream accepted = new ByteArrayOutputStream();
    OutputStream failingOnce =
        new OutputStream() {
          private boolean failed;

          @Override
          public void write(int next) throws IOException {
            if (!failed && accepted.size() == 400_000) {
              failed = true;
              throw new IOException(error);
            }
            accepted.write(next);
          }
        };

    Run cut =
        Run.writingTo(
            failingOnce,
            new Interrupt(),
            "tail",
            url,
            "c",
            "--until-now",
            "--json",
            "--group",
            "g");

    assertThat(cut.exit()).isEqualTo(expected.number);
    assertThat(cut.err().isEmpty()).isEqualTo(expected == ExitCode.PIPE_CLOSED);
    List<String> all = tail().lines();
    Set<String> seen = new HashSet<>(accepted.toString(UTF_8).lines().toList());
    List<String> rest = tail("--group", "g").lines();
    seen.addAll(rest);
    assertThat(seen.containsAll(all)).as("every event was printed whole").isTrue();
    assertThat(rest.size()).as("finished batches are not repeated").isLessThan(all.size());
  }

  @Test
  void aFollowingGroupShowsItsOwnerAndRepeatsNothingAfterCtrlC() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Interrupt interrupt = new Interrupt();
    CompletableFuture<Run> following =
        CompletableFuture.supplyAsync(
            () -> Run.writingTo(out, interrupt, "tail", url, "c", "--group", "g"));
    sql("UPSERT INTO t VALUES (2, 'live')");
    waitUntil(() -> out.toString(UTF_8).contains("live"));
    assertThat(braid("groups", url, "c", "--json").field("/partitions/0/owner"))
        .singleElement()
        .asString()
        .startsWith(ProcessHandle.current().pid() + "-");

    interrupt.request();

    assertThat(following.join().lines()).hasSize(5);
    assertThat(tail("--group", "g").lines()).isEmpty();
  }

  @Test
  void lineageAsJsonHasParentsFirst() {
    List<JsonNode> partitions = braid("lineage", url, "c", "--json").json();
    assertThat(partitions).hasSize(3);
    assertThat(partitions.get(0).get("children"))
        .containsExactlyInAnyOrder(partitions.get(1).get("id"), partitions.get(2).get("id"));
    assertThat(partitions.get(2).get("parents")).containsExactly(partitions.get(0).get("id"));
    assertThat(partitions.get(2).get("start_key").stringValue()).isEqualTo("80000005");
    assertThat(partitions.get(2).get("end").isNull()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tial URL c                       | USAGE        | demo, sql, tail
          tail URL c --untilnow            | USAGE        | Did you mean --until-now?
          tail URL                         | USAGE        | STREAM
          tail URL c --from yesterday      | USAGE        | is not a start
          tail URL c --settle-time 5       | USAGE        | 500ms
          tail URL c --max-lookback 0s     | USAGE        | keeps no changes
          tail URL a-b                     | USAGE        | not a SQL name
          groups URL c seek g              | USAGE        | seek GROUP START
          sql URL -e x -f y                | USAGE        | not both
          tail URL nope                    | UNKNOWN_NAME | This database has: C
          tail URL t --group g             | UNKNOWN_NAME | Read its stream, C
          lineage URL nope                 | UNKNOWN_NAME | no stream named NOPE
          groups URL c drop g              | UNKNOWN_NAME | has none
          tail ./data c                    | UNAVAILABLE  | jdbc:braid:file:DIR
          sql jdbc:braid:disk:x -e x       | UNAVAILABLE  | jdbc:braid:file:DIR
          tail jdbc:braid:file:no/such c   | UNAVAILABLE  | There is no database
          """)
  void aMistakeGetsACauseARemedyAndAnExitCode(String line, ExitCode code, String message) {
    braid(line.replace("URL", url).split(" ")).assertFailed(code, message);
  }

  private Run tail(String... options) {
    return braid(
        ObjectArrays.concat(
            new String[] {"tail", url, "c", "--until-now", "--json"}, options, String.class));
  }

  private void sql(String statements) {
    braid("sql", url, "-e", statements).lines();
  }
}
