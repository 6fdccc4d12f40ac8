package dev.braid.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.braid.reactor.Braid;
import dev.braid.spring.ChangeListeners;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Runs the pages whose samples are whole classes: as an application, and as tests. */
@Timeout(120)
class ManualClassesTest {
  private static final String IMPORTS =
      """
      package manual;
      import static org.junit.jupiter.api.Assertions.*;
      import dev.braid.core.*;
      import dev.braid.reactor.*;
      import dev.braid.spring.*;
      import dev.braid.test.*;
      import java.time.*;
      import java.util.*;
      import java.util.concurrent.*;
      import org.junit.jupiter.api.Test;
      import org.junit.jupiter.api.extension.*;
      import org.springframework.http.codec.*;
      import org.springframework.stereotype.*;
      import org.springframework.web.bind.annotation.*;
      import reactor.core.Disposable;
      import reactor.core.publisher.*;
      """;

  @TempDir Path directory;

  @Test
  void theSpringPageIsAWorkingApplication() throws Exception {
    Files.writeString(directory.resolve("schema.sql"), blocks("spring.md", "sql"));
    Files.writeString(
        directory.resolve("application.properties"),
        blocks("spring.md", "properties").replace("mem:shop", "mem:" + UUID.randomUUID()));
    String main = "@org.springframework.boot.autoconfigure.SpringBootApplication class Main {}";
    ClassLoader outer = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader = compile(blocks("spring.md", "java") + main)) {
      Thread.currentThread().setContextClassLoader(loader);
      try (ConfigurableApplicationContext context =
          SpringApplication.run(
              loader.loadClass("manual.Main"),
              "--server.port=0",
              "--server.address=127.0.0.1",
              "--spring.main.banner-mode=off")) {
        context.getBean(Braid.class).caughtUp(Duration.ofMinutes(1)).block();

        assertThat(context.getBean(ChangeListeners.class).workers())
            .containsOnlyKeys("shipping", "OrderCache.on")
            .allSatisfy((name, worker) -> assertThat(worker.status().events()).isOne());
        URI live =
            URI.create(
                "http://127.0.0.1:"
                    + context.getEnvironment().getProperty("local.server.port")
                    + "/orders/live");
        try (Stream<String> lines =
            HttpClient.newHttpClient()
                .send(HttpRequest.newBuilder(live).build(), HttpResponse.BodyHandlers.ofLines())
                .body()) {
          assertThat(lines.filter(line -> line.startsWith("data:")).findFirst().orElseThrow())
              .contains("\"STATUS\":\"NEW\"");
        }
      }
    } finally {
      Thread.currentThread().setContextClassLoader(outer);
    }
  }

  @Test
  void theTestingPagesTestsPass() throws Exception {
    SummaryGeneratingListener results = new SummaryGeneratingListener();
    try (URLClassLoader loader = compile(blocks("testing.md", "java"))) {
      LauncherFactory.create()
          .execute(
              LauncherDiscoveryRequestBuilder.request()
                  .selectors(
                      selectClass(loader.loadClass("manual.IndexTest")),
                      selectClass(loader.loadClass("manual.LateWriteTest")))
                  .build(),
              results);
    }

    assertThat(results.getSummary().getFailures())
        .extracting(failure -> failure.getException())
        .isEmpty();
    assertThat(results.getSummary().getTestsSucceededCount()).isEqualTo(2);
  }

  private static String blocks(String page, String language) throws IOException {
    return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
        .matcher(Files.readString(Path.of("../docs", page)))
        .results()
        .map(block -> block.group(1))
        .collect(Collectors.joining());
  }

  private URLClassLoader compile(String classes) throws IOException {
    Path source = Files.writeString(directory.resolve("Samples.java"), IMPORTS + classes);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-parameters",
                    "-d",
                    directory.toString(),
                    source.toString()))
        .as("the compiler's exit code")
        .isZero();
    return new URLClassLoader(new URL[] {directory.toUri().toURL()});
  }
}
