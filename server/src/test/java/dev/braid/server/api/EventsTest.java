package dev.braid.server.api;

import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.server.http.Limits;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class EventsTest extends Served {
  private static final String EVENTS = "/v1/streams/orders_cdc/events";

  @Test
  void itStartsAfterTheLastIdOrElseTheCommitAndCommitsNothing() throws Exception {
    db.writeRange(0, 4, 1);
    http.get("/v1/streams/orders_cdc/poll?group=g&ack=1").json();
    try (Events committed = new Events(http, EVENTS + "?group=g");
        Events resumed = new Events(http.with("Last-Event-ID", "3"), EVENTS + "?group=g");
        Events oldest = new Events(http, EVENTS)) {
      db.writeRange(4, 8, 1);
      committed.expect(2, 8);
      resumed.expect(4, 8);
      oldest.expect(1, 8);
      try (Events midCommit = new Events(http.with("Last-Event-ID", "6"), EVENTS)) {
        midCommit.expect(7, 8);
      }
    }
    assertThat(
            http.get("/v1/streams/orders_cdc/poll?group=g").json().at("/events/0/lsn").longValue())
        .isEqualTo(2);
  }

  @Test
  void clientsThatJoinAndLagDuringWritesGetEveryEventOnceInOrder() throws Exception {
    CompletableFuture<Void> writes =
        CompletableFuture.runAsync(
            () -> {
              for (int commit = 0; commit < 100; commit++) {
                db.writeRange(commit * 100L, commit * 100L + 100, 1000);
              }
            });
    try (Events lagging = new Events(http, EVENTS);
        Events eager = new Events(http, EVENTS)) {
      eager.expect(1, 3000);
      try (Events late = new Events(http.with("Last-Event-ID", "2950"), EVENTS)) {
        late.expect(2951, 10_000);
      }
      eager.expect(3001, 10_000);
      lagging.expect(1, 10_000);
      writes.join();
      db.write(1);
      lagging.expect(10_001, 10_001);
    }
  }

  @Test
  void aCrowdThatIsWokenInSlicesIsWokenWhole() throws Exception {
    List<Events> crowd = new ArrayList<>();
    while (crowd.size() < Math.min(400, 30 * Runtime.getRuntime().availableProcessors())) {
      crowd.add(new Events(http, EVENTS));
    }
    for (int lsn = 1; lsn <= 3; lsn++) {
      db.write(lsn);
      for (Events client : crowd) {
        client.expect(lsn, lsn);
      }
    }
  }

  @Test
  void aGapIsToldWithItsSizeAndADropEndsTheReply() throws Exception {
    db.run("CREATE CHANGE STREAM s ON orders WITH (MAX_EVENTS = 2)");
    db.write(1, 2, 3, 4, 5);
    db.run("ALTER TABLE orders COMPACT");
    try (Events events = new Events(http.with("Last-Event-ID", "1"), "/v1/streams/s/events")) {
      Events.Event gap = events.next();
      assertThat(gap.kind() + gap.data())
          .isEqualTo("gap{\"evicted\":2,\"oldest_available_lsn\":4}");
      assertThat(gap.id()).as("a reconnect is not told again").isEqualTo("3");
      events.expect(4, 5);
      db.run("ALTER CHANGE STREAM s PAUSE");
      db.write(6, 7, 8, 9, 10);
      db.run("ALTER TABLE orders COMPACT", "ALTER CHANGE STREAM s RESUME");
      assertThat(events.next().data()).hasToString("{\"evicted\":3,\"oldest_available_lsn\":9}");
      events.expect(9, 10);
      db.run("DROP CHANGE STREAM s");
      assertThat(events.next().kind()).isEqualTo("problem");
      assertThat(events.next()).isNull();
    }
  }

  @Test
  void aClientThatStallsOrVanishesIsDropped() throws Exception {
    restart(new Limits(100, Duration.ofSeconds(1), 1000));
    String[] request = {"GET " + EVENTS + " HTTP/1.1", "Host: localhost"};
    try (Socket stalled = http.raw(request)) {
      try (Socket vanishing = http.raw(request)) {
        assertThat(vanishing.getInputStream().read()).isEqualTo('H');
        waitUntil(() -> http.meter("braid_sse_clients") == 2);
      }
      waitUntil(() -> http.meter("braid_sse_clients") == 1);
      db.writeRange(0, 2000, 10_000);
      waitUntil(() -> http.meter("braid_sse_clients") == 0);
      assertThat(http.meter("braid_cdc_events_sent_total"))
          .as("no more than the sockets hold")
          .isBetween(1.0, 1000.0);
      assertThat(stalled.getInputStream().read()).isEqualTo('H');
    }
  }

  @Test
  void aProxyThatSpeaksHttp10GetsNoChunksAndIsToldNotToBuffer() throws Exception {
    db.write(1);
    assertThat(http.rawReply("GET " + EVENTS + " HTTP/1.0", "Host: localhost"))
        .contains("X-Accel-Buffering: no", "\r\n\r\n: heartbeat\n\nevent: change\nid: 1\ndata: {")
        .doesNotContainIgnoringCase("chunked");
  }

  @Test
  void aShutdownEndsTheReplyCleanly() throws Exception {
    try (Events events = new Events(http, EVENTS)) {
      server.close();
      assertThat(events.next()).isNull();
    }
  }
}
