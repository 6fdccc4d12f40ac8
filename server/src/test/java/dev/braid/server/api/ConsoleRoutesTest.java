package dev.braid.server.api;

import static dev.braid.reactor.TestDatabase.waitUntil;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.reactor.Braid;
import dev.braid.server.console.Console;
import dev.braid.server.console.Source;
import dev.braid.server.http.Binding;
import dev.braid.server.http.Limits;
import dev.braid.server.http.Listener;
import dev.braid.server.http.Tokens;
import java.io.BufferedReader;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ConsoleRoutesTest extends Served {
  private static final String VIEW = "/v1/console/view";
  private static final String TAIL = "/v1/console/tail?stream=orders_cdc";

  @Test
  void theFilesNeedNoTokenAndRunNothingElseAndTheDataNeedsOne() throws Exception {
    requireTokens(null);
    HttpResponse<InputStream> page = http.open("/");
    page.body().close();
    assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("default-src 'none'", "script-src 'self';", "frame-ancestors 'none'")
        .doesNotContain("unsafe");
    assertThat(http.get("/console/main.js").type()).startsWith("text/javascript");
    http.get("/console/Console.class").assertProblem(404, "no such file");
    http.get("/console/..%2Fconsole%2Fmain.js").assertProblem(404, "no such file");
    http.get(VIEW).assertProblem(401, "token");
    http.get(TAIL).assertProblem(401, "token");
    assertThat(
            http.with("Authorization", "Bearer read-secret")
                .get(VIEW)
                .json()
                .at("/streams/0/name")
                .asString())
        .isEqualTo("ORDERS_CDC");
  }

  @Test
  void aPageOfAnotherSiteGetsNoData() {
    http.with("Sec-Fetch-Site", "cross-site").get(VIEW).assertProblem(403, "another origin");
    http.with("Sec-Fetch-Site", "cross-site").get(TAIL).assertProblem(403, "another origin");
  }

  @Test
  void everyChangeIsShownOrCountedAndWatchingLeavesNothingBehind() throws Exception {
    http.get(VIEW).json();
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(http.open(TAIL).body(), UTF_8))) {
      JsonNode frame = Http.JSON.readTree(lines.readLine());
      db.writeRange(0, 5000, 1000);
      List<JsonNode> shown = new ArrayList<>();
      long last = 5000;
      while (frame.get("seen").longValue() < last
          || frame.get("changes").isEmpty()
          || last == 5000) {
        if (frame.get("seen").longValue() == last) {
          db.write(last++);
        }
        frame = Http.JSON.readTree(lines.readLine());
        frame.get("changes").forEach(shown::add);
      }

      long place = -1;
      for (JsonNode change : shown) {
        place += change.get("leftOut").longValue() + 1;
        assertThat(change.at("/key/0/after").asString()).isEqualTo(Long.toString(place));
      }
      assertThat(shown).hasSizeBetween(40, 500);
      assertThat(shown.get(0).at("/columns/0/after").asString()).endsWith("… (802 more)");
      assertThat(db.query("SHOW CONSUMER GROUPS ON orders_cdc", row -> row.getString(1))).isEmpty();
      http.sql("SELECT * FROM BRAID_GROUPS").assertProblem(400, "BRAID_GROUPS");
    }
  }

  @Test
  void theTablesOfAStreamHaveALaneEachAndAKnownLineageIsNotSentAgain() {
    db.run(
        "ALTER DATABASE SET CDC = ON",
        "CREATE TABLE users (name VARCHAR PRIMARY KEY) SPLIT ON ('h', 'r')",
        "ALTER TABLE orders SPLIT AT (10)",
        "UPSERT INTO users VALUES ('a')",
        "UPSERT INTO orders VALUES (1, 'a', 1)");
    String all = VIEW + "?stream=*";
    waitUntil(
        () ->
            http.get(all).json().at("/lineage/lanes/1/table").isString()
                && http.get(all).json().at("/lineage/lanes/0/table").isString());

    JsonNode lineage = http.get(all).json().get("lineage");
    assertThat(lineage.get("lanes"))
        .map(
            lane ->
                lane.get("table").asString() + lane.get("bounds") + lane.get("partitions").size())
        .containsExactly(
            "ORDERS[\"start\",\"10\",\"end\"]3", "USERS[\"start\",\"'h'\",\"'r'\",\"end\"]3");
    assertThat(
            http.get(all + "&lineage=" + lineage.get("version").asString())
                .json()
                .get("lineage")
                .isNull())
        .isTrue();
    assertThat(http.get(VIEW + "?stream=orders_cdc").json().get("stream").asString())
        .isEqualTo("\"ORDERS_CDC\"");
    assertThat(http.get(VIEW + "?stream=a%20%22").json().get("stream").isNull()).isTrue();
    assertThat(http.get(VIEW + "?stream=gone").json().get("stream").isNull()).isTrue();
  }

  @Test
  void aRemoteServerIsShownWithItsReadTokenAndItsOutageIsToldAndOutlived() {
    db.run("CREATE CHANGE STREAM s ON orders", "ALTER CHANGE STREAM s PAUSE");
    requireTokens(null);
    Binding binding =
        new Binding(
            Binding.loopback(0).address(), server.port(), new Tokens(null, "read-secret"), null);
    String url = server.url() + "?token=read-secret";
    try (Braid braid = Braid.connect(url);
        Listener listener =
            new Listener(
                Binding.loopback(0),
                Limits.standard(),
                new Console(Source.of(braid, url, false), Clock.systemUTC()).routes())) {
      Http console = new Http(listener.url());
      assertThat(console.get(VIEW).json().at("/streams/1/paused").booleanValue()).isTrue();
      assertThat(console.get(VIEW).body()).contains(server.url()).doesNotContain("secret");

      server.close();
      waitUntil(() -> console.get(VIEW).status() == 503);
      assertThat(console.get(VIEW).body()).doesNotContain("secret");
      server = new Server(db.url, binding, Limits.standard());
      waitUntil(() -> console.get(VIEW).status() == 200);
    }
  }
}
