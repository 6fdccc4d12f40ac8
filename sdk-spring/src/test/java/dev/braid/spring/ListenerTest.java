package dev.braid.spring;

import static com.google.common.base.Preconditions.checkState;
import static dev.braid.spring.App.id;
import static dev.braid.spring.App.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Transaction;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.group.GroupInfo;
import dev.braid.core.group.WorkerStatus;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.ConsumerGroup;
import dev.braid.reactor.Worker;
import dev.braid.spring.App.Order;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.aop.MethodBeforeAdvice;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

class ListenerTest {
  private final App app = new App();

  @AfterEach
  void close() {
    app.close();
  }

  abstract static class Generic<T extends Record> {
    final List<T> inherited = new CopyOnWriteArrayList<>();

    @ChangeListener(stream = "orders_cdc", group = "inherited")
    void inherited(Change<T> change) {
      inherited.add(change.after());
    }
  }

  static class EveryShape extends Generic<Order> {
    final List<String> seen = new CopyOnWriteArrayList<>();

    @ChangeListener(
        stream = "${orders.stream}",
        group = "${orders.group:event}",
        concurrency = "${orders.places:4}")
    void event(ChangeEvent event) {
      seen.add("event " + id(event));
    }

    @ChangeListener(stream = "orders_cdc", group = "typed")
    Mono<?> typed(Change<Order> change) {
      return Mono.delay(Duration.ofMillis(20))
          .doOnNext(tick -> seen.add("typed " + change.after().id()));
    }

    @ChangeListener(stream = "orders_cdc", group = "batch")
    CompletableFuture<?> batch(List<ChangeEvent> batch) {
      return CompletableFuture.runAsync(() -> seen.add("batch " + Lists.transform(batch, App::id)));
    }

    @ChangeListener(stream = "orders_cdc", group = "typed batch")
    Flux<?> typedBatch(List<Change<Order>> batch) {
      return Flux.fromIterable(batch)
          .doOnNext(change -> seen.add("typed batch " + change.after().id()));
    }

    @ChangeListener(stream = "orders_cdc", group = "whole")
    void whole(Transaction transaction) {
      seen.add(
          "transaction of "
              + Iterables.size(transaction.changes())
              + ", may block "
              + !Schedulers.isInNonBlockingThread());
    }
  }

  @Test
  void everyShapeOfMethodGetsTheChangesAndARestartRepeatsNone() {
    app.write(1, 2);
    ConfigurableApplicationContext first =
        app.with("orders.stream", "orders_cdc").start(EveryShape.class);
    EveryShape listeners = first.getBean(EveryShape.class);
    app.catchUp();

    assertThat(listeners.seen)
        .containsExactlyInAnyOrder(
            "event 1",
            "event 2",
            "typed 1",
            "typed 2",
            "batch [1, 2]",
            "typed batch 1",
            "typed batch 2",
            "transaction of 2, may block true");
    assertThat(listeners.inherited).containsExactly(new Order(1, "secret"), new Order(2, "secret"));

    first.close();
    app.write(3);
    listeners =
        app.with("spring.main.lazy-initialization", true)
            .start(EveryShape.class)
            .getBean(EveryShape.class);
    app.catchUp();
    assertThat(listeners.inherited).containsExactly(new Order(3, "secret"));
  }

  static class Cache {
    final List<Long> seen = new CopyOnWriteArrayList<>();
    volatile boolean broken;

    @ChangeListener(stream = "orders_cdc", start = "${start:}")
    void on(Change<Order> change) throws IOException {
      if (broken) {
        throw new IOException(change.after().note());
      }
      seen.add(change.after().id());
    }
  }

  @Test
  void withNoGroupEveryInstanceSeesEveryNewChangeAndNothingIsLeftBehind() {
    app.write(1);
    List<ConfigurableApplicationContext> instances =
        List.of(app.start(Cache.class), app.start(Cache.class));
    app.write(2, 3);
    app.catchUp();

    for (ConfigurableApplicationContext instance : instances) {
      assertThat(instance.getBean(Cache.class).seen).containsExactly(2L, 3L);
      instance.close();
    }
    assertThat(app.sql().sql("SELECT * FROM SYSTEM.CDC_HOLD").query().listOfRows()).isEmpty();
    assertThatThrownBy(() -> app.sql().sql("SELECT * FROM braid_groups").query().listOfRows())
        .rootCause()
        .hasMessageContaining("BRAID_GROUPS");
  }

  @Test
  void aStartMayBeADateOrHaveASpaceAndAnOffset() {
    app.write(1);
    for (String start : List.of("2024-01-15", "2024-01-15 09:30:00+01:00")) {
      ConfigurableApplicationContext context = app.with("start", start).start(Cache.class);
      app.catchUp();
      assertThat(context.getBean(Cache.class).seen).containsExactly(1L);
    }
  }

  @Test
  void aSnapshotGivesTheRowsAndAPausedContextGoesOnWhereItStopped() {
    app.write(1, 2);
    app.run("DELETE FROM orders WHERE id = 1");
    ConfigurableApplicationContext context = app.with("start", "Snapshot").start(Cache.class);
    app.catchUp();
    context.stop();
    app.write(3);
    context.start();
    app.catchUp();

    assertThat(context.getBean(Cache.class).seen).containsExactly(2L, 3L);
  }

  @Test
  void aFailingListenerSkipsNothingAndShowsInHealthAndMeters() {
    ConfigurableApplicationContext context =
        app.with("braid.health.stuck-after", "50ms").start(Cache.class, SimpleMeterRegistry.class);
    Cache cache = context.getBean(Cache.class);
    HealthIndicator health = context.getBean(HealthIndicator.class);
    assertThat(health.health().getStatus()).isEqualTo(Status.UP);

    cache.broken = true;
    app.write(1, 2);
    waitUntil(() -> health.health().getStatus().equals(Status.DOWN));
    assertThat(health.health().getDetails().toString())
        .contains("Cache.on", "stuck", "java.io.IOException")
        .doesNotContain("secret");

    cache.broken = false;
    app.catchUp();
    assertThat(cache.seen).containsExactly(1L, 2L);
    assertThat(health.health().getStatus()).isEqualTo(Status.UP);
    MeterRegistry meters = context.getBean(MeterRegistry.class);
    assertThat(meters.get("braid.events").tag("group", "Cache.on").counter().count()).isEqualTo(2);
    assertThat(meters.get("braid.retries").counter().count()).isPositive();
  }

  @Test
  void healthIsDownWhenAListenerHasEnded() {
    HealthIndicator health = app.start(Cache.class).getBean(HealthIndicator.class);

    app.run("DROP CDC orders_cdc ON orders");

    waitUntil(() -> health.health().toString().contains("FAILED"));
    assertThat(health.health().getStatus()).isEqualTo(Status.DOWN);
    assertThat(health.health().toString()).contains("was dropped");
  }

  static class Mailer implements ListenerCustomizer {
    final List<Long> letters = new CopyOnWriteArrayList<>();

    @Bean
    CheckpointStore store() {
      return CheckpointStore.inMemory();
    }

    @ChangeListener(stream = "orders_cdc", group = "mailer")
    Mono<Void> on(ChangeEvent event) {
      return null;
    }

    @Override
    public ConsumerGroup customize(String name, ConsumerGroup group) {
      return group
          .retry(0)
          .deadLetter((event, cause) -> Mono.fromRunnable(() -> letters.add(id(event))));
    }
  }

  @Test
  void beansChooseTheStoreAndTheOtherSettings() {
    ConfigurableApplicationContext context = app.start(Mailer.class);
    app.write(1);
    app.catchUp();

    assertThat(context.getBean(Mailer.class).letters).containsExactly(1L);
    ChangeStream orders = context.getBean(Braid.class).stream("orders_cdc");
    assertThat(
            orders.groups(context.getBean(CheckpointStore.class)).map(GroupInfo::name).toIterable())
        .containsExactly("mailer");
  }

  static class Archive {
    static final Semaphore entered = new Semaphore(0);
    static final Semaphore mayFinish = new Semaphore(0);
    private final JdbcClient sql;
    private int calls;

    Archive(JdbcClient sql) {
      this.sql = sql;
    }

    @Transactional
    @ChangeListener(stream = "orders_cdc", group = "archive")
    void on(ChangeEvent event) throws InterruptedException {
      sql.sql("INSERT INTO archive VALUES (?)").param(++calls).update();
      checkState(calls > 1, "The first call is to be rolled back.");
      entered.release();
      mayFinish.acquire();
      sql.sql("INSERT INTO archive VALUES (100)").update();
    }
  }

  @Test
  void aTransactionalListenerRollsBackAndDrainsBeforeTheDataSourceCloses()
      throws InterruptedException {
    app.run("CREATE TABLE archive (id BIGINT PRIMARY KEY)");
    app.write(1);
    ConfigurableApplicationContext context =
        app.onDataSource(app.url).start(App.Everything.class, Archive.class);
    Worker worker = context.getBean(ChangeListeners.class).workers().get("archive");
    assertThat(Archive.entered.tryAcquire(1, TimeUnit.MINUTES)).isTrue();

    CompletableFuture<Void> closed = CompletableFuture.runAsync(context::close);
    waitUntil(() -> worker.status().state() == WorkerStatus.State.STOPPING);
    Archive.mayFinish.release();
    closed.join();

    assertThat(app.sql().sql("SELECT id FROM archive").query(Long.class).list())
        .containsExactly(2L, 100L);
    try (Braid braid = Braid.connect(app.url)) {
      assertThat(braid.stream("orders_cdc").group("archive").info().block().lag()).isZero();
    }
  }

  interface Audit {
    void on(ChangeEvent event);
  }

  static class BehindAnInterface {
    final List<String> calls = new CopyOnWriteArrayList<>();

    @Bean
    Object audit() {
      ProxyFactory proxy =
          new ProxyFactory(
              new Audit() {
                @Override
                @ChangeListener(stream = "orders_cdc", group = "audit")
                public void on(ChangeEvent event) {
                  calls.add("target");
                }
              });
      proxy.addAdvice((MethodBeforeAdvice) (method, arguments, target) -> calls.add("advice"));
      return proxy.getProxy();
    }
  }

  @Test
  void aListenerBehindAJdkProxyIsFoundAndAdvised() {
    app.write(1);
    BehindAnInterface beans = app.start(BehindAnInterface.class).getBean(BehindAnInterface.class);
    app.catchUp();

    assertThat(beans.calls).containsExactly("advice", "target");
  }

  @Test
  void listenersKeepTheJvmAliveUntilTheyStop() {
    ConfigurableApplicationContext context = app.start(Cache.class);
    assertThat(keepers()).isPositive();

    context.close();
    waitUntil(() -> keepers() == 0);
  }

  private static long keepers() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> !thread.isDaemon() && thread.getName().startsWith("braid"))
        .count();
  }
}
