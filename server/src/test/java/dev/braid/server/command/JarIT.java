package dev.braid.server.command;

import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.server.api.Http;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The packaged jar, alone in a folder. */
@Timeout(180)
class JarIT {
  @TempDir private Path folder;
  private Jvms jvms;

  @BeforeEach
  void copyTheJar() throws IOException {
    jvms = new Jvms(folder, Files.copy(Path.of("target/braid.jar"), folder.resolve("braid.jar")));
  }

  @AfterEach
  void stop() {
    jvms.close();
  }

  @Test
  void itRunsTheDemo() throws Exception {
    assertThat(Run.finish(jvms.start(Main.class, Map.of(), "demo")).lines())
        .endsWith("   The copy equals the table.");
  }

  @Test
  void itServesADatabaseAndAConsoleThatLooksAtIt() throws Exception {
    Http server = new Http(jvms.serve("0", Map.of()).url());
    server.sql("CREATE TABLE t (k INTEGER PRIMARY KEY)").json();
    server.sql("CREATE CDC c ON t").json();
    Http console =
        new Http(
            jvms.listen(Map.of(), "The console is", "console", server.url(), "--port", "0").url());

    for (Http http : List.of(server, console)) {
      assertThat(http.get("/").body()).contains("console/main.js");
      assertThat(http.get("/console/main.js").status()).isEqualTo(200);
      assertThat(http.get("/v1/console/view").json().at("/streams/0/name").asString())
          .isEqualTo("C");
    }
    console.sql("DROP TABLE t").assertProblem(404, "no such route");
  }

  @Test
  void itServesABusyShopAndLeavesNoDatabaseBehind() throws Exception {
    Jvms.Serving shop =
        jvms.listen(Map.of(), "A busy shop is running. Watch it", "demo", "--serve", "--port", "0");
    Http http = new Http(shop.url());
    waitUntil(() -> http.get("/v1/console/view").json().get("fronts").size() > 1);
    assertThat(http.get("/v1/console/view").json().get("groups").findValuesAsString("name"))
        .containsExactly("analytics", "billing", "search-index");

    assertThat(http.get("/v1/console/view").json().at("/deliveries/0/state").asString())
        .isEqualTo("RUNNING");

    shop.process().toHandle().destroy();
    assertThat(Run.finish(shop.process()).err()).isEmpty();
    assertThat(folder).isDirectoryNotContaining("glob:**/braid-demo*");
  }
}
