package dev.braid.server.api;

import static dev.braid.reactor.TestDatabase.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.engine.database.Database;
import dev.braid.engine.session.EmbeddedSession;
import dev.braid.reactor.Braid;
import dev.braid.reactor.TestDatabase;
import dev.braid.server.http.Binding;
import dev.braid.server.http.Limits;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import reactor.blockhound.BlockHound;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

class EventLoopTest extends Served {
  @Test
  void noRouteBlocksAnEventLoopOrEntersTheEngineOnOne() throws Exception {
    List<Throwable> blocked = new CopyOnWriteArrayList<>();
    // Threads that were already waiting for work would be taken to block.
    Schedulers.shutdownNow();
    restart(Binding.loopback(0), Limits.standard());
    BlockHound.install(
        builder ->
            builder
                .markAsBlocking(Database.class, "engine", "()Ldev/braid/engine/database/Engine;")
                .markAsBlocking(
                    EmbeddedSession.class,
                    "call",
                    "(Ljava/util/function/Supplier;)Ljava/lang/Object;")
                .blockingMethodCallback(method -> blocked.add(new Throwable(method.toString()))));
    db.writeRange(0, 500, 1000);
    assertThat(http.sql("SELECT * FROM orders").json().get("rows")).hasSize(500);
    http.get("/v1/streams/orders_cdc/poll?group=g").json();
    http.get("/v1/streams/orders_cdc/poll?group=g&ack=500&wait=10ms").json();
    http.post("/v1/streams/orders_cdc/commit", "{\"group\": \"g\", \"lsn\": 1}").json();
    http.get("/health").json();
    http.get("/v1/console/view").json();
    assertThat(http.get("/").status()).isEqualTo(200);
    try (InputStream tail = http.open("/v1/console/tail?stream=orders_cdc").body()) {
      assertThat(tail.read()).isEqualTo('{');
    }
    try (Events events = new Events(http, "/v1/streams/orders_cdc/events");
        Braid braid = Braid.connect(server.url());
        Connection connection = DriverManager.getConnection("jdbc:braid:" + server.url())) {
      events.expect(1, 500);
      connection.createStatement().execute(TestDatabase.upsert(1, 1));
      events.expect(501, 501);
      braid.stream("orders_cdc")
          .untilNow()
          .group("w")
          .process(event -> Mono.empty())
          .run()
          .block(PATIENCE);
      assertThat(http.meter("braid_sse_clients")).isEqualTo(1);
    }
    server.close();
    assertThat(blocked).isEmpty();
    Mono.fromCallable(() -> Database.open(db.url))
        .subscribeOn(Schedulers.parallel())
        .doOnNext(Database::catalog)
        .block()
        .close();
    assertThat(blocked).as("the check sees what it looks for").isNotEmpty();
  }
}
