package dev.braid.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.reactor.ManualPage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the SQL and the Java of the SDK's pages, top to bottom, with their assertions on. */
class ManualTest {
  private static final Path ROOT = Path.of("..");
  private static final Pattern LINK = Pattern.compile("]\\(([^)#:]+)[)#]");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "README.md",
        "docs/getting-started.md",
        "docs/sdk.md",
        "docs/groups.md",
        "docs/phoenix.md"
      })
  @Timeout(120)
  void itsCodeRuns(String page, @TempDir Path directory) throws Exception {
    // No sample may reach a server that the test has not started.
    String text =
        Files.readString(ROOT.resolve(page))
            .replace("http://localhost:8765", "jdbc:braid:file:./data");
    ManualPage.run(text, "import dev.braid.test.*;", directory);
  }

  @Test
  void everyLinkLeadsToAFile() throws IOException {
    try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      for (Path page :
          Stream.concat(
                  Stream.of(ROOT.resolve("README.md")),
                  docs.filter(file -> file.toString().endsWith(".md")))
              .toList()) {
        LINK.matcher(Files.readString(page))
            .results()
            .forEach(
                link ->
                    assertThat(page.resolveSibling(link.group(1)))
                        .as("a link in %s", page)
                        .exists());
      }
    }
  }
}
