package dev.braid.server.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableMap;
import dev.braid.core.BraidException;
import dev.braid.core.ChangesExpiredException;
import dev.braid.core.lineage.Cursor;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.group.Consumption;
import dev.braid.server.http.Exchange;
import dev.braid.server.http.Refusal;
import io.micrometer.core.instrument.Counter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.json.JsonMapper;

/**
 * One client of server-sent events. It takes from the stream's {@link Tail} while that reaches back
 * to it, and otherwise catches up with a reader of its own. Its steps run one after another.
 */
final class EventFeed {
  private static final Duration TURN = Duration.ofSeconds(1);
  private static final Duration PAUSED_RETRY = Duration.ofMillis(500);
  private static final Duration BETWEEN_HEARTBEATS = Duration.ofSeconds(10);
  private static final byte[] HEARTBEAT = ": heartbeat\n\n".getBytes(UTF_8);

  private record Written(List<Frames> pieces, Cursor end) {}

  private final Exchange exchange;
  private final ServedStream stream;
  private final Turns turns;
  private final Counter sent;

  /** The client has been sent, or told the loss of, every event up to this one. */
  private volatile long lsn;

  /** The same point, or a later one with no event between; null if events after it may be gone. */
  private volatile @Nullable Cursor cursor;

  /** Checks the request. It blocks. */
  EventFeed(Exchange exchange, ServedStream stream, Turns turns, Counter sent) {
    this.exchange = exchange;
    this.stream = stream;
    this.turns = turns;
    this.sent = sent;
    Consumption consumption = stream.consumption();
    String group = exchange.parameters("group").get("group");
    String last = exchange.header("Last-Event-ID");
    Long resumed = last == null || last.isEmpty() ? null : stream.seenLsn(last, "Last-Event-ID");
    if (resumed != null) {
      // An lsn that is still to come is refused while a status can say so.
      var unused = consumption.after(resumed);
    }
    long start = group == null ? consumption.oldestLsn() - 1 : consumption.committed(group);
    lsn = resumed == null ? start : resumed;
  }

  Mono<Void> send(Tail tail) {
    Mono<Void> heartbeats =
        Flux.interval(BETWEEN_HEARTBEATS)
            .onBackpressureDrop()
            .concatMap(tick -> exchange.write(HEARTBEAT))
            .then();
    Mono<Void> events =
        Mono.defer(() -> step(tail))
            .repeat()
            .then()
            .onErrorResume(
                failure -> failure instanceof BraidException || failure instanceof EngineException,
                this::explain);
    // nginx would otherwise hold events back until its buffer is full.
    return exchange
        .withHeader("X-Accel-Buffering", "no")
        .begin("text/event-stream; charset=utf-8")
        .then(exchange.write(HEARTBEAT))
        .then(Mono.firstWithSignal(exchange.closing(), events, heartbeats));
  }

  private Mono<Void> step(Tail tail) {
    Cursor at = cursor;
    if (at == null) {
      return exchange.blocking(() -> stream.resume(lsn)).flatMap(this::resume);
    }
    Frames piece = tail.after(at);
    if (piece != null) {
      cursor = piece.end();
      return write(piece);
    }
    return tail.reachesBackTo(at) ? tail.news(at) : catchUp(at);
  }

  private Mono<Void> resume(ServedStream.Resumption found) {
    cursor = found.cursor();
    if (found.lost() == 0) {
      return Mono.empty();
    }
    lsn = found.oldestLsn() - 1;
    return exchange.write(
        Frames.notice(
            "event: gap\nid: " + lsn,
            JsonMapper.shared()
                .writeValueAsBytes(
                    ImmutableMap.of(
                        "evicted", found.lost(), "oldest_available_lsn", found.oldestLsn()))));
  }

  /** Takes one turn. If that brings nothing, the stream is paused. */
  private Mono<Void> catchUp(Cursor from) {
    AtomicBoolean gap = new AtomicBoolean();
    Flux<Written> turn =
        Flux.defer(
            () -> {
              Stopwatch taken = Stopwatch.createStarted();
              return stream
                  .backlog(from)
                  .takeUntil(stretch -> taken.elapsed().compareTo(TURN) > 0)
                  .map(stretch -> new Written(Frames.of(stretch.events()), stretch.end()))
                  .doOnError(ChangesExpiredException.class, expired -> gap.set(true))
                  .onErrorComplete(ChangesExpiredException.class);
            });
    return turns
        .take(turn.concatMap(this::write, 1).count())
        .flatMap(
            stretches -> {
              if (gap.get()) {
                cursor = null;
              }
              return stretches > 0 || gap.get() ? Mono.empty() : Mono.delay(PAUSED_RETRY).then();
            });
  }

  private Mono<Written> write(Written stretch) {
    cursor = Comparators.max(requireNonNull(cursor), stretch.end);
    return Flux.fromIterable(stretch.pieces).concatMap(this::write).then(Mono.just(stretch));
  }

  private Mono<Void> write(Frames piece) {
    lsn = piece.lastLsn();
    sent.increment(piece.count());
    return exchange.write(piece.bytes());
  }

  /** The status has gone out, so a stream that was dropped is told of in a last event. */
  private Mono<Void> explain(Throwable failure) {
    return exchange.write(
        Frames.notice(
            "event: problem", Refusal.toJson(Refusal.explain(StreamRoutes.translate(failure)))));
  }
}
