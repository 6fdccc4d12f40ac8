package dev.braid.reactor;

import static dev.braid.reactor.TestDatabase.PATIENCE;
import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.core.ChangeEvent;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.checkpoint.CheckpointStore.Entry;
import dev.braid.core.group.GroupInfo;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What every checkpoint store must do, by itself and under a group. */
public abstract class StoreContract {
  private final CheckpointStore.Key key =
      new CheckpointStore.Key("\"S\"", "it's \"g\"; -- " + UUID.randomUUID());
  private TestDatabase db;
  private CheckpointStore store;

  protected abstract CheckpointStore store(TestDatabase database) throws Exception;

  @BeforeEach
  protected void open() throws Exception {
    db = new TestDatabase();
    store = store(db);
  }

  @AfterEach
  protected void close() {
    db.close();
  }

  @Test
  public void aWriteNeedsTheVersionThatIsStored() throws SQLException {
    Entry first = new Entry("v1", "one");
    Entry second = new Entry("v2", "x".repeat(600_000));

    assertThat(store.load(key)).isNull();
    assertThat(store.swap(key, null, first)).isEqualTo(first);
    assertThat(store.swap(key, null, second)).isEqualTo(first);
    assertThat(store.swap(key, "stale", second)).isEqualTo(first);
    assertThat(store.swap(key, "v1", second)).isEqualTo(second);
    assertThat(store.swap(key, "v1", first)).isEqualTo(second);
    assertThat(store.load(key)).isEqualTo(second);
  }

  @Test
  public void aLateWriteDoesNotBringADroppedGroupBack() throws SQLException {
    store.swap(key, null, new Entry("v1", "one"));
    assertThat(store.groups(key.stream())).contains(key.group());
    assertThat(store.groups("other")).isEmpty();

    store.delete(key);

    assertThat(store.swap(key, "v1", new Entry("v2", "two"))).isNull();
    assertThat(store.groups(key.stream())).doesNotContain(key.group());
    assertThat(store.swap(key, null, new Entry("v3", "three")).state()).isEqualTo("three");
  }

  @Test
  public void racingWritersLoseNoUpdate() throws SQLException {
    Flux.range(0, 4)
        .flatMap(
            writer ->
                Calls.blocking(
                    () -> {
                      for (int done = 0; done < 10; ) {
                        Entry old = store.load(key);
                        Entry next =
                            new Entry(
                                UUID.randomUUID().toString(),
                                (old == null ? "" : old.state()) + writer + done + ",");
                        Entry stored = store.swap(key, old == null ? null : old.version(), next);
                        done += stored.state().contains("" + writer + done + ",") ? 1 : 0;
                      }
                      return writer;
                    }))
        .blockLast(PATIENCE);

    assertThat(store.load(key).state().split(",", -1)).hasSize(41).doesNotHaveDuplicates();
  }

  @Test
  public void threeWorkersThatStartStopAndAreCutOffAtRandomEndWithAnEqualCopy() {
    Random random = new Random(7);
    Churn churn = new Churn(db, 7);
    Map<Long, ChangeEvent> newest = new ConcurrentHashMap<>();
    Set<String> seen = ConcurrentHashMap.newKeySet();
    List<Outage> outages = List.of(new Outage(), new Outage(), new Outage());
    try (Braid braid = Braid.connect(db.url)) {
      ConsumerGroup group =
          braid.stream("orders_cdc")
              .group(key.group())
              .concurrency(4)
              .lease(Duration.ofMillis(600));
      IntFunction<Worker> start =
          index ->
              group
                  .checkpoints(outages.get(index).on(CheckpointStore.class, store))
                  .process(
                      event ->
                          Mono.delay(Duration.ofMillis(1))
                              .doOnNext(
                                  tick -> {
                                    newest.merge(
                                        TestDatabase.id(event),
                                        event,
                                        (old, next) -> next.version() > old.version() ? next : old);
                                    seen.add(event.id());
                                  }))
                  .start();
      Worker[] workers = {start.apply(0), start.apply(1), start.apply(2)};
      Supplier<GroupInfo> info = () -> group.checkpoints(store).info().block(PATIENCE);

      for (int round = 0; round < 6; round++) {
        int index = random.nextInt(3);
        String id = workers[index].status().id();
        waitUntil(() -> info.get().members().contains(id));
        if (round % 2 == 0) {
          outages.get(index).set(true);
          churn.run(10, 3);
          waitUntil(() -> !info.get().members().contains(id));
          outages.get(index).set(false);
        } else {
          churn.run(10, 3);
          workers[index].stop(PATIENCE).onErrorComplete().block(PATIENCE);
          workers[index] = start.apply(index);
        }
      }

      int written = db.query("SELECT COUNT(*) FROM orders_cdc", row -> row.getInt(1)).get(0);
      int open = braid.stream("orders_cdc").topology().blockFirst().open().size();
      waitUntil(
          () ->
              seen.size() == written
                  && Arrays.stream(workers)
                      .allMatch(
                          worker -> Math.abs(3 * worker.status().leases().size() - open) < 3));
      assertThat(info.get().partitions()).hasSize(open);
    }
    Map<Long, Long> copy = new HashMap<>();
    newest.values().forEach(event -> TestDatabase.apply(event, copy));
    assertThat(copy).isEqualTo(db.quantities());
  }
}
