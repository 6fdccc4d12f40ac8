package dev.braid.reactor;

import static org.assertj.core.api.Assertions.assertThat;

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
import javax.tools.ToolProvider;

/** Runs the SQL of a page of the manual and then its Java, with assertions on. */
public final class ManualPage {
  private static final Pattern BLOCK = Pattern.compile("```(sql|java)\n(.*?)```", Pattern.DOTALL);
  private static final String PAGE =
      """
      import dev.braid.core.*;
      import dev.braid.reactor.*;
      import java.math.*;
      import java.time.*;
      import java.util.*;
      import java.util.concurrent.*;
      import java.util.concurrent.atomic.*;
      import reactor.core.*;
      import reactor.core.publisher.*;

      %s

      public class Page {
        public static Braid braid;
        %s
      }
      """;

  private ManualPage() {}

  /**
   * Takes the page's text, the imports that it needs beyond the SDK's, and a place for its
   * database.
   */
  public static void run(String text, String imports, Path directory) throws Exception {
    String url = "jdbc:braid:file:" + directory.resolve("data");
    List<String> samples = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      for (Matcher block = BLOCK.matcher(text); block.find(); ) {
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
            directory.resolve("Page.java"), PAGE.formatted(imports, String.join("\n", samples)));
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
}
