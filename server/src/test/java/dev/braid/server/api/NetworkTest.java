package dev.braid.server.api;

import static dev.braid.reactor.TestDatabase.waitUntil;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.braid.core.ChangeEvent;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.wire.CallFailure;
import dev.braid.core.wire.Endpoint;
import dev.braid.core.wire.ServerClient;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.Churn;
import dev.braid.reactor.FaultyProxy;
import dev.braid.reactor.FaultyProxy.Fault;
import dev.braid.server.http.Binding;
import dev.braid.server.http.Limits;
import dev.braid.server.http.Listener;
import dev.braid.server.http.Refusal;
import dev.braid.server.http.Route;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;

/** Braid's clients behind a faulty network. The faults run side by side, as each takes seconds. */
class NetworkTest extends Served {
  /** A Flux and a group, behind a proxy of their own. */
  private final class Readers implements AutoCloseable {
    final FaultyProxy proxy = new FaultyProxy(server.port(), 1);
    final Braid braid = Braid.connect(proxy.url());
    final Queue<ChangeEvent> observed = new ConcurrentLinkedQueue<>();
    final Set<ChangeEvent> processed = Collections.synchronizedSet(new LinkedHashSet<>());
    final Disposable reading;

    Readers(Fault fault) {
      ChangeStream orders = braid.stream("orders_cdc");
      reading =
          Disposables.composite(
              orders.events().subscribe(observed::add),
              orders
                  .group(fault.name())
                  .process(event -> Mono.fromRunnable(() -> processed.add(event)))
                  .run()
                  .subscribe());
    }

    void awaitAll() {
      int all = db.query("SELECT COUNT(*) FROM orders_cdc", row -> row.getInt(1)).get(0);
      waitUntil(() -> observed.size() >= all && processed.size() >= all);
      Churn.check(db, List.copyOf(observed));
      Churn.check(db, List.copyOf(processed));
    }

    @Override
    public void close() throws IOException {
      reading.dispose();
      braid.close();
      proxy.close();
    }
  }

  @Test
  void aFluxAndAGroupLoseNothingToAnyFault() throws IOException {
    Churn churn = new Churn(db, 1);
    Map<Fault, Readers> readers = Maps.toMap(List.of(Fault.values()), Readers::new);
    try {
      churn.run(5, 3);
      readers.values().forEach(Readers::awaitAll);

      readers.forEach((fault, each) -> each.proxy.inflict(fault));
      churn.run(20, 6);
      readers.get(Fault.HALF_OPEN).awaitAll();
      readers.get(Fault.SLOW).awaitAll();
      for (Readers each : readers.values()) {
        waitUntil(() -> each.proxy.hits() > 0);
        each.proxy.mend();
      }
      churn.run(5, 3);
      readers.values().forEach(Readers::awaitAll);
    } finally {
      for (Readers each : readers.values()) {
        each.close();
      }
    }
  }

  @Test
  void aCallOutlastsTheSilenceWhileTheServerWorksAndIsRepeatedIfItsReplyStops() throws Exception {
    CountDownLatch repeated = new CountDownLatch(2);
    AtomicInteger refusals = new AtomicInteger();
    List<Route> routes =
        List.of(
            WireRoute.call(
                "/answer",
                (exchange, request) -> {
                  repeated.countDown();
                  Uninterruptibles.awaitUninterruptibly(repeated);
                  return text("at last");
                }),
            WireRoute.call(
                "/refuse",
                (exchange, request) -> {
                  refusals.incrementAndGet();
                  Uninterruptibles.awaitUninterruptibly(repeated);
                  throw new Refusal(409, "refused", "Not now.");
                }));
    try (Listener listener = new Listener(Binding.loopback(0), Limits.standard(), routes);
        FaultyProxy proxy = new FaultyProxy(listener.port(), 1)) {
      FutureTask<ByteCursor> refused = call(listener.url(), "/refuse");
      waitUntil(() -> refusals.get() == 1);
      FutureTask<ByteCursor> answered = call(proxy.url(), "/answer");
      waitUntil(() -> proxy.bytesDown.get() > 0);
      proxy.inflict(Fault.HALF_OPEN);

      assertThat(answered.get(60, SECONDS).text()).isEqualTo("at last");
      assertThatThrownBy(refused::get)
          .cause()
          .isInstanceOfSatisfying(
              CallFailure.class, e -> assertThat(e.problem().status()).isEqualTo(409))
          .hasMessage("Not now.");
      assertThat(refusals).hasValue(1);
    }
  }

  @Test
  void anErrorOfTheJvmIsAnsweredAndLeavesNobodyWaiting() {
    Route route =
        WireRoute.call(
            "/deep",
            (exchange, request) -> {
              throw new StackOverflowError();
            });
    try (Listener listener = new Listener(Binding.loopback(0), Limits.standard(), List.of(route))) {
      assertThatThrownBy(call(listener.url(), "/deep")::get)
          .hasMessageContaining("a fault in Braid");
    }
  }

  private static ByteSink text(String text) {
    ByteSink bytes = new ByteSink(16);
    bytes.putText(text);
    return bytes;
  }

  private static FutureTask<ByteCursor> call(String url, String path) {
    FutureTask<ByteCursor> call =
        new FutureTask<>(() -> new ServerClient(Endpoint.parse(url, null)).call(path, text("")));
    new Thread(call).start();
    return call;
  }
}
