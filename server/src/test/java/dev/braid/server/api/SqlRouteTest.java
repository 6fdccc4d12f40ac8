package dev.braid.server.api;

import static dev.braid.reactor.TestDatabase.waitUntil;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.core.wire.Wire;
import dev.braid.reactor.TestDatabase;
import dev.braid.server.http.Limits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublishers;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class SqlRouteTest extends Served {
  @Test
  void valuesAreExactAndCanBeSentBackAsTheyCame() {
    assertThat(
            http.sql(
                    "CREATE TABLE t (k BIGINT PRIMARY KEY, d DECIMAL, b VARBINARY, t TIMESTAMP, f DOUBLE, a INTEGER ARRAY, s VARCHAR, n BOOLEAN)")
                .body())
        .isEqualTo("{\"update_count\":0}");
    String row =
        "[9223372036854775807,0.12345678901234567890123456789,\"AP8=\",\"2024-01-15T00:00:00.123456789Z\",\"NaN\",[1,2],\"'; é😀\",null]";
    assertThat(
            http.post(
                    "/v1/sql",
                    "{\"sql\": \"INSERT INTO t VALUES (?,?,?,?,?,?,?,?);\", \"params\": "
                        + row
                        + "}")
                .body())
        .isEqualTo("{\"update_count\":1}");
    JsonNode result = http.sql("SELECT * FROM t").json();
    assertThat(result.get("columns"))
        .hasToString("[\"K\",\"D\",\"B\",\"T\",\"F\",\"A\",\"S\",\"N\"]");
    assertThat(result.at("/rows/0")).isEqualTo(Http.JSON.readTree(row));
  }

  @Test
  void negativeZeroKeepsItsSignWhereTheTypeHasOne() {
    db.run("CREATE TABLE t (k BIGINT PRIMARY KEY, f DOUBLE, d DECIMAL(3,1))");
    http.sql("INSERT INTO t VALUES (?, ?, ?)", -0.0, -0.0, -0.0).json();
    assertThat(http.sql("SELECT * FROM t").body()).endsWith("[[0,-0.0,0.0]]}");
  }

  @Test
  void aLongResultStreamsAndNeverPassesForWholeIfItFails() {
    db.writeRange(0, 2000, 1000);
    assertThat(http.sql("SELECT * FROM orders").json().get("rows")).hasSize(2000);
    http.sql("SELECT note, 1 / (5 - id) FROM orders").assertProblem(400, "zero");
    assertThatThrownBy(() -> http.sql("SELECT note, 1 / (1500 - id) FROM orders"))
        .isInstanceOf(UncheckedIOException.class);
  }

  @Test
  void aFailedStatementTellsItsSqlState() {
    Http.Reply reply = http.sql("SELECT * FROM nope");
    reply.assertProblem(400, "NOPE");
    assertThat(reply.body()).contains("\"sql_state\":\"42M03\"");
    db.write(1);
    http.sql("INSERT INTO orders (id) VALUES (?)", 1).assertProblem(409, "ORDERS");
    http.sql("SELECT ?").assertProblem(400, "parameter");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''|JSON object
      hush|not valid JSON
      {"sql": "SELECT 1"} hush|line 1
      {"sql": "SELECT 1", "sql": "hush"}|repeats
      ["hush"]|JSON object
      {"query": "hush"}|sql and params
      {"sql": 1}|a string
      {"sql": "SELECT ?", "params": "hush"}|must be an array
      {"sql": "SELECT ?", "params": [{"hush": 1}]}|Parameter 1
      {"sql": "SELECT ?", "params": [1e99999999999]}|JSON
      {"sql": "SELECT ?", "params": [[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]}|16 levels
      """)
  void aMalformedBodyIsRefusedByNameAndNotQuoted(String body, String cause) {
    Http.Reply reply = http.post("/v1/sql", body);
    reply.assertProblem(400, cause);
    assertThat(reply.body()).doesNotContain("hush");
  }

  @Test
  void aWrongRouteMethodOrTypeIsNamed() {
    http.get("/v2/sql").assertProblem(404, "/v1/sql");
    http.get("/v1/sql").assertProblem(405, "POST");
    http.post("/v1/sql", "text/plain", BodyPublishers.ofString("{\"sql\": \"SELECT 1\"}"))
        .assertProblem(415, "application/json");
    http.post("/v1/source/read", "application/vnd.braid.v2", BodyPublishers.noBody())
        .assertProblem(415, "Upgrade");
    http.post("/v1/source/read", Wire.MEDIA_TYPE, BodyPublishers.ofString("cut short"))
        .assertProblem(400, "cut short");
    assertThat(http.get("/").body()).contains("Braid");
    assertThat(http.get("/health").json().get("status").stringValue()).isEqualTo("UP");
  }

  @Test
  void aBodyPastTheLimitIsRefusedWhetherOrNotItsLengthIsTold() throws IOException {
    assertThat(
            http.rawReply(
                "POST /v1/sql HTTP/1.1",
                "Host: localhost",
                "Content-Type: application/json",
                "Content-Length: 99999999999"))
        .contains("413", "64 MiB");
    restart(new Limits(10, Duration.ofMinutes(1), 2L * Wire.MAX_REQUEST_BYTES));
    http.post(
            "/v1/sql",
            "application/json",
            BodyPublishers.ofInputStream(
                () -> new ByteArrayInputStream(new byte[Wire.MAX_REQUEST_BYTES + 100_000])))
        .assertProblem(413, "64 MiB");
  }

  @Test
  void bodiesShareABudgetThatEachGivesBack() {
    restart(new Limits(10, Duration.ofMinutes(1), 1000));
    http.sql("SELECT ?", "x".repeat(2000)).assertProblem(503, "heap");
    for (int i = 0; i < 10; i++) {
      http.sql("SELECT ?", "x".repeat(200)).json();
    }
  }

  @Test
  void aConnectionPastTheLimitIsToldSo() throws IOException {
    restart(new Limits(1, Duration.ofMinutes(1), 1000));
    String[] health = {"GET /health HTTP/1.1", "Host: localhost"};
    try (Socket first = http.raw(health)) {
      assertThat(first.getInputStream().read()).isEqualTo('H');
      assertThat(http.rawReply(health)).contains("503", "1 open connections");
    }
    waitUntil(() -> http.rawReply(health).contains("UP"));
  }

  @Test
  void aRequestThatStallsIsDroppedAndOneThatWaitsIsNot() throws IOException {
    restart(new Limits(10, Duration.ofMillis(300), 1000));
    try (Socket noHeaders = http.raw("");
        Socket noBody =
            http.raw(
                "POST /v1/sql HTTP/1.1",
                "Host: localhost",
                "Content-Type: application/json",
                "Content-Length: 9")) {
      http.get("/v1/streams/orders_cdc/poll?group=g&wait=1200ms").json();
      assertThat(noHeaders.getInputStream().read()).isEqualTo(-1);
      assertThat(noBody.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void aLoadBalancerMayProbeWithHead() throws IOException {
    assertThat(http.rawReply("HEAD /health HTTP/1.1", "Host: localhost", "Connection: close"))
        .startsWith("HTTP/1.1 200")
        .doesNotContain("UP");
  }

  @Test
  void aRequestThatIsNotSoundHttpIsRefused() throws IOException {
    assertThat(http.get("/" + "x".repeat(5000)).status()).isEqualTo(414);
    assertThat(http.with("Cookie", "x".repeat(9000)).get("/").status()).isEqualTo(431);
    assertThat(
            http.rawReply(
                "GET /v1/streams/a%zz/poll?group=% HTTP/1.1",
                "Host: localhost", "Connection: close"))
        .startsWith("HTTP/1.1 400");
    assertThat(
            http.rawReply(
                "GET /v1/streams/\"orders_cdc\"/poll?group=g HTTP/1.1",
                "Host: localhost",
                "Connection: close"))
        .contains("no stream named orders_cdc");
  }

  @Test
  void aRequestInHandOutlastsTheStartOfAShutdown() throws Exception {
    String body = "{\"sql\": \"" + TestDatabase.upsert(1, 1) + "\"}";
    try (Socket slow =
            http.raw(
                "POST /v1/sql HTTP/1.1",
                "Host: localhost",
                "Content-Type: application/json",
                "Expect: 100-continue",
                "Content-Length: " + body.length());
        Connection session = DriverManager.getConnection("jdbc:braid:" + server.url())) {
      assertThat(slow.getInputStream().read()).isEqualTo('H');
      CompletableFuture<Void> stopped = CompletableFuture.runAsync(server::close);
      waitUntil(() -> !session.isValid(1));
      assertThatThrownBy(() -> DriverManager.getConnection("jdbc:braid:" + http.url()))
          .hasMessageNotContaining("status 200");
      slow.getOutputStream().write(body.getBytes(UTF_8));
      assertThat(new String(slow.getInputStream().readAllBytes(), UTF_8))
          .contains("{\"update_count\":1}");
      stopped.join();
    }
    assertThat(db.quantities()).containsOnlyKeys(1L);
  }
}
