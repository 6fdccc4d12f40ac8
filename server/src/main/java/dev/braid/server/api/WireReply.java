package dev.braid.server.api;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Shorts;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.wire.Problem;
import dev.braid.core.wire.Wire;
import dev.braid.server.http.Exchange;
import dev.braid.server.http.Refusal;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Signal;
import reactor.core.publisher.Sinks;

/** The reply to one of Braid's own clients, which take a silence for a dead connection. */
record WireReply(Exchange exchange) {
  /**
   * Does a client's call on this thread, and replies. If it takes long, heartbeats go out
   * meanwhile, by which the client tells it from a dead connection.
   */
  Mono<Void> answer(Callable<ByteSink> call) {
    AtomicBoolean replying = new AtomicBoolean();
    Sinks.One<byte[]> outcome = Sinks.one();
    Mono<Void> late =
        Mono.delay(Wire.HEARTBEAT)
            .takeUntilOther(outcome.asMono())
            .filter(tick -> replying.compareAndSet(false, true))
            .flatMap(tick -> replyLate(outcome.asMono()));
    Mono<Void> soon =
        Exchange.attempt(call)
            .materialize()
            .flatMap(
                result -> {
                  if (!replying.compareAndSet(false, true)) {
                    outcome.emitValue(lateBody(result), Sinks.EmitFailureHandler.FAIL_FAST);
                    return Mono.empty();
                  }
                  outcome.emitEmpty(Sinks.EmitFailureHandler.FAIL_FAST);
                  ByteSink body = result.get();
                  return body == null
                      ? Mono.error(requireNonNull(result.getThrowable()))
                      : exchange.reply(Wire.MEDIA_TYPE, body.array(), body.size());
                });
    return Mono.when(late, soon);
  }

  private Mono<Void> replyLate(Mono<byte[]> outcome) {
    return exchange
        .sendHead(Wire.LATE, Wire.MEDIA_TYPE)
        .thenMany(heartbeats().takeUntilOther(outcome).concatWith(outcome))
        .concatMap(exchange::write)
        .then();
  }

  private static byte[] lateBody(Signal<ByteSink> result) {
    ByteSink body = result.get();
    byte[] signal = {Wire.SIGNAL};
    if (body != null) {
      return Bytes.concat(
          signal, Shorts.toByteArray((short) 200), Arrays.copyOf(body.array(), body.size()));
    }
    Problem problem = Refusal.explain(requireNonNull(result.getThrowable()));
    return Bytes.concat(
        signal, Shorts.toByteArray((short) problem.status()), Refusal.toJson(problem));
  }

  private static Flux<byte[]> heartbeats() {
    return Flux.interval(Wire.HEARTBEAT).onBackpressureDrop().map(tick -> new byte[] {Wire.ALIVE});
  }

  /** Keeps the reply open for signals and heartbeats, until the client or the server goes. */
  Mono<Void> signal(Flux<?> signals) {
    return exchange
        .begin(Wire.MEDIA_TYPE)
        .thenMany(
            Flux.merge(1, signals.map(signal -> new byte[] {Wire.SIGNAL}), heartbeats())
                .takeUntilOther(exchange.closing()))
        .concatMap(exchange::write)
        .then();
  }
}
