package dev.braid.server.command;

import static dev.braid.server.command.Run.braid;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The demo, the help and docs/command.md. */
@Timeout(120)
class ManualTest {
  private static final Path PAGE = Path.of("../docs/command.md");
  private static final Pattern EXAMPLE =
      Pattern.compile("(?ms)^\\$ braid ([^\n]*)\n(.*?)(?=^\\$ |^```)");
  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|\\S+");

  @Test
  void theDemoEndsWithACopyThatEqualsTheTable() {
    assertThat(String.join("\n", braid("demo").lines()))
        .containsSubsequence(
            "INSERT  ORDERS ID=1 ",
            "'new' → 'paid'",
            "split",
            "merge",
            "10005 changes written, 10005 delivered, 0 repeated",
            "The copy equals the table.");
  }

  @Test
  void everyExamplePrintsWhatThePageShows(@TempDir Path folder) throws IOException {
    assertThat(EXAMPLE.matcher(Files.readString(PAGE)).results().toList())
        .hasSizeGreaterThan(10)
        .allSatisfy(
            example -> {
              String[] arguments =
                  WORD.matcher(example.group(1).replace("./data", folder.toString()))
                      .results()
                      .map(word -> word.group(word.group(1) == null ? 0 : 1))
                      .toArray(String[]::new);
              assertThat(masked(braid(arguments).lines().stream()))
                  .isEqualTo(masked(example.group(2).lines()));
            });
  }

  @ParameterizedTest
  @ValueSource(strings = {"sql", "tail", "lineage", "groups", "relay"})
  void thePageNamesEveryOptionOfTheHelp(String command) throws IOException {
    String help = String.join("\n", braid(command, "--help").lines());
    assertThat(help).contains("braid " + command, "URL");
    assertThat(Files.readString(PAGE))
        .contains(
            Pattern.compile("(?m)^ {4,8}(--[a-z-]+)")
                .matcher(help)
                .results()
                .map(option -> option.group(1))
                .toList());
  }

  @Test
  void thePageAndTheHelpListEveryExitCode() throws IOException {
    for (ExitCode code : ExitCode.values()) {
      assertThat(Files.readString(PAGE)).contains("| " + code.number + " | " + code.meaning + " |");
      assertThat(braid("--help").out()).contains(code.meaning);
    }
  }

  /** Times and partition ids differ from run to run. */
  private static List<String> masked(Stream<String> lines) {
    return lines
        .map(
            line ->
                line.replaceAll("[-\\d]{10}T[:.\\d]{12}Z", "TIME")
                    .replaceAll("\\b[0-9a-f]{8}\\b", "ID"))
        .toList();
  }
}
