package dev.braid.server.console;

import com.google.common.primitives.Bytes;
import dev.braid.core.BraidException;
import dev.braid.core.Scope;
import dev.braid.core.Start;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.server.http.Exchange;
import dev.braid.server.http.Refusal;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import tools.jackson.databind.json.JsonMapper;

/** Follows a stream from now for each page that shows it, and sends a sample as lines of JSON. */
final class LiveTails {
  private static final int MAX_TAILS = 32;

  /** An empty frame is sent too, so that the page can tell a quiet stream from a dead line. */
  private static final Duration FRAME = Duration.ofMillis(500);

  private final Braid braid;
  private final Shapes shapes;
  private final Semaphore places = new Semaphore(MAX_TAILS);

  LiveTails(Braid braid, Shapes shapes) {
    this.braid = braid;
    this.shapes = shapes;
  }

  Mono<Void> send(Exchange exchange) {
    ChangeStream stream = braid.stream(exchange.parameters("stream").getOrDefault("stream", ""));
    if (!places.tryAcquire()) {
      throw Refusal.unavailable(
          "The console has "
              + MAX_TAILS
              + " live tails, which is its limit. Close one of its pages.");
    }
    return exchange
        .begin("application/x-ndjson")
        .thenMany(frames(stream, exchange.threads()).takeUntilOther(exchange.closing()))
        .concatMap(
            frame ->
                exchange.write(
                    Bytes.concat(JsonMapper.shared().writeValueAsBytes(frame), new byte[] {'\n'})),
            0)
        .then()
        .doFinally(end -> places.release());
  }

  /** The reader is subscribed to first, so the first frame says that "now" has been fixed. */
  private Flux<Sampler.Frame> frames(ChangeStream stream, Scheduler threads) {
    Sampler sampler = new Sampler();
    Mono<Long> reader =
        stream
            .from(Start.now())
            .include(Scope.PRE, Scope.POST)
            .batches()
            .doOnNext(shapes::learn)
            .doOnNext(batch -> sampler.offer(batch.events()))
            .then(Mono.empty());
    return Flux.merge(1, reader, Flux.interval(Duration.ZERO, FRAME).onBackpressureDrop())
        .subscribeOn(threads)
        .publishOn(threads, 1)
        .map(tick -> sampler.next(null))
        .onErrorResume(BraidException.class, e -> Mono.just(sampler.next(e.getMessage())));
  }
}
