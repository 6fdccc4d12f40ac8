package dev.braid.server.api;

import static dev.braid.reactor.TestDatabase.PATIENCE;
import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.reactor.Braid;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

class PollTest extends Served {
  private static final String STREAM = "/v1/streams/s/";

  private static List<Long> lsns(JsonNode reply) {
    return reply.get("events").valueStream().map(event -> event.get("lsn").longValue()).toList();
  }

  private JsonNode poll(String query) {
    return http.get(STREAM + "poll?" + query).json();
  }

  private JsonNode next(JsonNode reply) {
    return http.get(reply.get("next").stringValue()).json();
  }

  /** Returns once the poll has reached the server, which its ack shows. */
  private CompletableFuture<Http.Reply> waiting(long ack) {
    CompletableFuture<Http.Reply> reply =
        CompletableFuture.supplyAsync(() -> http.get(STREAM + "poll?group=g&wait=5m&ack=" + ack));
    waitUntil(
        () ->
            db.query("SHOW CONSUMER GROUPS ON s", row -> row.getLong("COMMITTED_LSN"))
                .equals(List.of(ack)));
    assertThat(reply).isNotDone();
    return reply;
  }

  @ParameterizedTest
  @ValueSource(strings = {"s", "Orders_CDC", "%22a%20b%2Fc%22", "*"})
  void aReplyComesAgainUntilItsNextIsFollowed(String name) {
    db.run(
        "CREATE CHANGE STREAM s ON orders",
        "CREATE CHANGE STREAM \"a b/c\" ON orders",
        "ALTER DATABASE SET CDC = ON");
    db.writeRange(0, 5, 1);
    String url = "/v1/streams/" + name + "/poll?limit=2&group=a%26b";
    JsonNode first = http.get(url).json();
    assertThat(lsns(first)).containsExactly(1L, 2L);
    assertThat(http.get(url).json()).isEqualTo(first);
    assertThat(lsns(next(first))).containsExactly(3L, 4L);
    assertThat(lsns(next(next(first)))).containsExactly(5L);
    assertThat(lsns(next(first))).as("an old ack moves nothing back").containsExactly(5L);
  }

  @Test
  void aPollWaitsForAnEventItsTimeADropOrAShutdown() {
    db.run("CREATE CHANGE STREAM s ON orders");
    assertThat(lsns(poll("group=g&wait=20ms"))).isEmpty();
    db.write(1);
    CompletableFuture<Http.Reply> woken = waiting(1);
    db.write(2);
    assertThat(lsns(woken.join().json())).containsExactly(2L);
    CompletableFuture<Http.Reply> dropped = waiting(2);
    db.run("DROP CHANGE STREAM s", "CREATE CHANGE STREAM s ON orders");
    assertThat(dropped.join().status()).isIn(404, 410);
    db.write(3);
    CompletableFuture<Http.Reply> stopped = waiting(3);
    server.close();
    assertThat(lsns(stopped.join().json())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"CHANGE STREAM s, CHANGE STREAM s ON orders", "CDC s ON t, CDC s ON t"})
  void aReaderOfADroppedStreamIsNotHandedItsNamesake(String dropped, String created) {
    String table = created.substring(created.lastIndexOf(' ') + 1);
    db.run("CREATE TABLE t (id BIGINT PRIMARY KEY)", "CREATE " + created);
    JsonNode beforeAnyEvent = poll("group=g");
    db.run("UPSERT INTO " + table + " (id) VALUES (1)");
    JsonNode reply = poll("group=g");
    db.run("DROP " + dropped, "CREATE " + created, "UPSERT INTO " + table + " (id) VALUES (2)");
    List.of(
            http.get(beforeAnyEvent.get("next").stringValue()),
            http.get(reply.get("next").stringValue()),
            http.get(STREAM + "poll?group=h&ack=1"),
            http.post(STREAM + "commit", "{\"group\": \"g\", \"lsn\": 1}"),
            http.with("Last-Event-ID", "1").get(STREAM + "events"))
        .forEach(refused -> refused.assertProblem(410, "was dropped", "no ack"));
    JsonNode fresh = poll("group=h");
    assertThat(lsns(fresh)).containsExactly(2L);
    assertThat(lsns(next(fresh))).isEmpty();
  }

  @Test
  void aGroupOfTheWholeDatabaseDoesNotSkipATimeWithNoCapture() {
    String url = "/v1/streams/*/poll?group=g";
    http.get(url).assertProblem(404, "SET CDC = ON");
    db.run("ALTER DATABASE SET CDC = ON");
    JsonNode idle = next(http.get(url).json());
    db.write(1);
    assertThat(lsns(next(idle))).containsExactly(1L);
    db.run("ALTER DATABASE SET CDC = OFF", "ALTER DATABASE SET CDC = ON");
    http.get(url).assertProblem(410, "SEEK");
  }

  @Test
  void aStaleNextUndoesNeitherASeekNorADropOfTheGroup() {
    db.run("CREATE CHANGE STREAM s ON orders");
    db.write(1, 2, 3);
    JsonNode second = next(poll("group=g&limit=1"));
    assertThat(lsns(second)).containsExactly(2L);
    db.run("ALTER CONSUMER GROUP g ON s SEEK EARLIEST");
    JsonNode again = next(second);
    assertThat(lsns(again)).containsExactly(1L);
    assertThat(lsns(next(again))).containsExactly(2L);
    db.run("DROP CONSUMER GROUP g ON s");
    http.get(again.get("next").stringValue()).assertProblem(404, "no group g");
    assertThat(db.query("SHOW CONSUMER GROUPS ON s", row -> row.getString(1))).isEmpty();
  }

  @Test
  void aPausedStreamHoldsItsEventsBack() {
    db.run("CREATE CHANGE STREAM s ON orders", "ALTER CHANGE STREAM s PAUSE");
    db.write(1, 2);
    assertThat(lsns(poll("group=g"))).isEmpty();
    CompletableFuture<Http.Reply> reply = waiting(1);
    db.run("ALTER CHANGE STREAM s RESUME");
    assertThat(lsns(reply.join().json())).containsExactly(2L);
  }

  @Test
  void evictionsAreJustTheUnreadOnesUntilACommitPassesThem() {
    db.run("CREATE CHANGE STREAM s ON orders WITH (MAX_EVENTS = 4)");
    db.write(1, 2, 3);
    http.post(STREAM + "commit", "{\"group\": \"g\", \"lsn\": 2}").assertProblem(404, "no group g");
    poll("group=g");
    assertThat(http.post(STREAM + "commit", "{\"group\": \"g\", \"lsn\": 2}").body())
        .isEqualTo("{\"committed_lsn\":2}");
    db.write(4, 5, 6, 7, 8, 9);
    db.run("ALTER TABLE orders COMPACT");
    JsonNode reply = poll("group=g&limit=1");
    assertThat(reply.get("evicted_since_last_poll").longValue()).isEqualTo(3);
    assertThat(reply.get("oldest_available_lsn").longValue()).isEqualTo(6);
    assertThat(lsns(reply)).containsExactly(6L);
    assertThat(poll("group=g&limit=1")).isEqualTo(reply);
    assertThat(http.meter("braid_cdc_events_dropped_total{stream=\"S\",tenant=\"default\"}"))
        .isEqualTo(5);
    assertThat(http.meter("braid_cdc_group_lost_events{group=\"g\"")).isEqualTo(3);
    assertThat(http.meter("braid_cdc_events_sent_total")).isEqualTo(3 + 1 + 1);
    assertThat(next(reply).get("evicted_since_last_poll").longValue()).isZero();
    assertThat(poll("group=new").get("evicted_since_last_poll").longValue()).isZero();
  }

  @Test
  void aGapWithNoEventAfterItCanBeAcknowledged() {
    db.run("CREATE CHANGE STREAM s ON orders WITH (RETENTION = '1h')");
    poll("group=g");
    db.write(1, 2);
    db.moveClock(Duration.ofHours(2));
    db.run("ALTER TABLE orders COMPACT");
    JsonNode reply = poll("group=g");
    assertThat(reply.get("evicted_since_last_poll").longValue()).isEqualTo(2);
    assertThat(next(reply).get("evicted_since_last_poll").longValue()).isZero();
  }

  @Test
  void compactedEventsAreNoLoss() {
    db.run("CREATE CHANGE STREAM s ON orders WITH (COMPACTION = 'key', KEY = 'id')");
    poll("group=g");
    db.write(1, 1, 2, 1);
    db.run("ALTER TABLE orders COMPACT");
    JsonNode reply = poll("group=g");
    assertThat(lsns(reply)).containsExactly(3L, 4L);
    assertThat(reply.get("evicted_since_last_poll").longValue()).isZero();
  }

  @Test
  void aReplyIsBoundedInBytes() {
    db.writeRange(0, 8, 1 << 20);
    assertThat(lsns(http.get("/v1/streams/orders_cdc/poll?group=g").json())).hasSize(4);
  }

  @Test
  void healthNamesWhoHoldsOldChangesAndLagIsMetered() {
    db.run("CREATE CHANGE STREAM sales.s ON orders");
    db.write(1);
    http.get("/v1/streams/sales.s/poll?group=slow").json();
    db.moveClock(Duration.ofDays(8));
    assertThat(http.get("/health").json().get("old_changes_held_by"))
        .hasToString("{\"SALES.S\":[\"slow\"]}");
    assertThat(
            http.meter("braid_cdc_group_lag_seconds{group=\"slow\",stream=\"S\",tenant=\"SALES\"}"))
        .isGreaterThan(7 * 86_400);
    db.run("DROP CHANGE STREAM sales.s");
    assertThat(http.get("/metrics").body()).doesNotContain("slow");
  }

  @Test
  void aWrongRequestIsRefusedByNameAndCommitsNothing() {
    db.run("CREATE CHANGE STREAM s ON orders");
    db.write(1);
    Map.of(
            "",
            "group",
            "group=",
            "name",
            "group=g&ack=1&limit=10001",
            "10000",
            "group=g&ack=1&limit=0",
            "limit",
            "group=g&ack=1&wait=soon",
            "wait",
            "group=g&ack=1&wait=1h",
            "5m",
            "group=g&ack=-1",
            "ack",
            "group=g&ack=99",
            "no lsn 99",
            "group=g&akc=1",
            "unknown",
            "group=g&group=h",
            "repeated")
        .forEach((query, cause) -> http.get(STREAM + "poll?" + query).assertProblem(400, cause));
    for (String lsn : List.of("1.5", "\"1\"", "null", "1e30")) {
      http.post(STREAM + "commit", "{\"group\": \"g\", \"lsn\": " + lsn + "}")
          .assertProblem(400, "lsn");
    }
    http.post(STREAM + "commit", "{\"lsn\": 1}").assertProblem(400, "group");
    http.get("/v1/streams/nope/poll?group=g").assertProblem(404, "NOPE");
    http.get("/v1/streams/a;b/poll?group=g").assertProblem(400, "not a SQL name");
    http.get("/v1/streams/nope/events").assertProblem(404, "NOPE");
    http.with("Last-Event-ID", "99").get(STREAM + "events").assertProblem(400, "no lsn 99");
    assertThat(lsns(poll("group=g"))).containsExactly(1L);
    try (Braid braid = Braid.connect(server.url())) {
      braid.stream("s")
          .untilNow()
          .group("shared")
          .process(event -> Mono.empty())
          .run()
          .block(PATIENCE);
    }
    http.get(STREAM + "poll?group=shared").assertProblem(409, "SDK workers");
  }
}
