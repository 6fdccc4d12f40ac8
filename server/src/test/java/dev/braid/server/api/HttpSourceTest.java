package dev.braid.server.api;

import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import dev.braid.core.BraidException;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Scope;
import dev.braid.core.StreamReplacedException;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.lineage.Topology;
import dev.braid.core.schema.TableName;
import dev.braid.core.source.ChangeSource;
import dev.braid.core.source.Feed;
import dev.braid.core.source.Read;
import dev.braid.core.time.Hlc;
import dev.braid.reactor.Braid;
import dev.braid.reactor.EngineContract;
import dev.braid.reactor.FaultyProxy;
import dev.braid.reactor.TestDatabase;
import dev.braid.reactor.http.HttpSourceProvider;
import dev.braid.server.http.Binding;
import dev.braid.server.http.Limits;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

class HttpSourceTest extends EngineContract {
  private Server server;

  @Override
  protected Braid connect(TestDatabase database) {
    if (server == null) {
      server = new Server(database.url, Binding.loopback(0), Limits.standard());
    }
    return Braid.connect(server.url());
  }

  @Override
  @AfterEach
  protected void close() {
    braid.close();
    server.close();
    server = null;
    db.close();
  }

  private void restart(Runnable meanwhile) {
    int port = server.port();
    server.close();
    meanwhile.run();
    server = new Server(db.url, Binding.loopback(port), Limits.standard());
  }

  private Feed feed(ChangeSource source) throws SQLException {
    return source.open(TableName.parse("orders_cdc"), EnumSet.allOf(Scope.class));
  }

  @Test
  void aFluxAndAWorkerRideOutARestart() {
    List<ChangeEvent> seen = new CopyOnWriteArrayList<>();
    List<ChangeEvent> handled = new CopyOnWriteArrayList<>();
    Disposable reader = orders.events().subscribe(seen::add);
    orders
        .group("g")
        .concurrency(1)
        .process(event -> Mono.fromRunnable(() -> handled.add(event)))
        .start();
    db.write(1);
    waitUntil(() -> seen.size() == 1 && handled.size() == 1);
    restart(() -> db.write(2));
    db.write(3);
    waitUntil(() -> seen.size() >= 3 && handled.size() >= 3);
    reader.dispose();
    assertThat(ids(seen)).containsExactly(1L, 2L, 3L);
    assertThat(ids(handled)).containsExactly(1L, 2L, 3L);
  }

  @Test
  void aWatcherIsWokenByCommitsAndByEachNewConnection() throws SQLException {
    try (ChangeSource source = new HttpSourceProvider().open(server.url())) {
      AtomicInteger wakes = new AtomicInteger();
      feed(source).watch(wakes::incrementAndGet, false);
      waitUntil(() -> wakes.get() == 1);
      db.write(1);
      waitUntil(() -> wakes.get() == 2);
      restart(() -> db.write(2));
      waitUntil(() -> wakes.get() == 3);
    }
  }

  @Test
  void schemasAndPartitionsCrossOnceAndAgainAfterARestart() throws Exception {
    db.run(
        IntStream.range(0, 100)
            .mapToObj(i -> "column" + i + " VARCHAR")
            .collect(Collectors.joining(", ", "ALTER TABLE orders ADD ", "")));
    IntStream.range(1, 30).forEach(key -> db.run("ALTER TABLE orders SPLIT AT (" + key + ")"));
    try (FaultyProxy proxy = new FaultyProxy(server.port(), 1);
        ChangeSource source = new HttpSourceProvider().open(proxy.url())) {
      Feed feed = feed(source);
      Topology topology = feed.topology();
      Read read =
          new Read(
              Maps.uniqueIndex(topology.open(), Partition::id),
              Cursor.after(feed.now()),
              Hlc.MAX,
              1000);
      db.write(7);
      assertThat(feed.read(read).events()).hasSize(1);
      assertThat(proxy.bytesUp.getAndSet(0)).isGreaterThan(2000);
      assertThat(proxy.bytesDown.getAndSet(0)).isGreaterThan(4000);
      assertThat(feed.read(read).events()).hasSize(1);
      assertThat(feed.topology()).isSameAs(topology);
      assertThat(proxy.bytesUp.get()).isLessThan(1000);
      assertThat(proxy.bytesDown.get()).isLessThan(1000);
      restart(() -> {});
      assertThat(feed.read(read).events()).extracting(TestDatabase::id).containsExactly(7L);
    }
  }

  @Test
  void aStreamThatWasReplacedDuringARestartIsNoticed() throws SQLException {
    try (ChangeSource source = new HttpSourceProvider().open(server.url())) {
      Feed feed = feed(source);
      restart(() -> db.run("DROP CDC orders_cdc ON orders", "CREATE CDC orders_cdc ON orders"));
      assertThatThrownBy(feed::now).isInstanceOf(StreamReplacedException.class);
    }
  }

  @Test
  void aWrongUrlSaysWhatToDoAndKeepsItsSecret() {
    String url = server.url();
    assertThat(
            Map.of(
                url + "?tokn=hush",
                "unknown option",
                url + "?token=hush%",
                "stray %",
                url + "?token=hush+hush%20",
                "one word",
                url + "?token_file=missing",
                "cannot be read",
                url.replace("//", "//me:hush@"),
                "http://HOST:PORT",
                url + "/elsewhere?token=hush",
                "no such route"))
        .allSatisfy(
            (wrong, advice) ->
                assertThatThrownBy(() -> Braid.connect(wrong))
                    .isInstanceOf(BraidException.class)
                    .hasMessageContaining(advice)
                    .hasMessageNotContaining("hush"));
    Braid.connect("jdbc:braid:" + url + "/").close();
  }
}
