package dev.braid.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.reactor.Braid;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the SQL and the Java of the SDK's pages, top to bottom, with their assertions on. */
class ManualTest {
  private static final Path ROOT = Path.of("..");
  private static final Pattern BLOCK = Pattern.compile("```(sql|java)\n(.*?)```", Pattern.DOTALL);
  private static final Pattern LINK = Pattern.compile("]\\(([^)#:]+)[)#]");
  private static final String PAGE =
      """
      import dev.braid.core.*;
      import dev.braid.reactor.*;
      import dev.braid.test.*;
      import java.math.*;
      import java.time.*;
      import java.util.*;
      import java.util.concurrent.*;
      import java.util.concurrent.atomic.*;
      import reactor.core.*;
      import reactor.core.publisher.*;

      public class Page {
        public static Braid braid;
        %s
      }
      """;

  @ParameterizedTest
  @ValueSource(strings = {"README.md", "docs/sdk.md", "docs/groups.md", "docs/phoenix.md"})
  @Timeout(120)
  void itsCodeRuns(String page, @TempDir Path directory) throws Exception {
    String url = "jdbc:braid:file:" + directory.resolve("data");
    List<String> samples = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      for (Matcher block = BLOCK.matcher(Files.readString(ROOT.resolve(page))); block.find(); ) {
        if (block.group(1).equals("java")) {
          samples.add(
              "public static void sample"
                  + samples.size()
                  + "() {\n"
                  + block.group(2).replace("jdbc:braid:file:./data", url)
                  + "}");
        } else {
          for (String sql : block.group(2).split(";\n", 0)) {
            statement.execute(sql);
          }
        }
      }
    }
    Path source =
        Files.writeString(
            directory.resolve("Page.java"), PAGE.formatted(String.join("\n", samples)));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .as("the compiler's exit code")
        .isZero();

    assertThat(samples).isNotEmpty();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {directory.toUri().toURL()});
        Braid braid = Braid.connect(url)) {
      loader.setDefaultAssertionStatus(true);
      Class<?> compiled = loader.loadClass("Page");
      compiled.getField("braid").set(null, braid);
      for (int i = 0; i < samples.size(); i++) {
        compiled.getMethod("sample" + i).invoke(null);
      }
    }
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
