package dev.braid.server.stream;

import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * Lets only so many clients read a backlog at once, as each such reader holds a few megabytes. The
 * others wait in line, and hold nothing.
 */
final class Turns {
  private static final long HEAP_FOR_EACH = 16 << 20;

  private final Sinks.Many<Mono<?>> line = Sinks.unsafe().many().unicast().onBackpressureBuffer();

  Turns() {
    int atOnce =
        (int) Math.min(1024, Math.max(4, Runtime.getRuntime().maxMemory() / HEAP_FOR_EACH));
    var unused = line.asFlux().flatMap(turn -> turn, atOnce).subscribe();
  }

  /** Subscribes to the work when its turn has come. Subscribing must return at once. */
  <T> Mono<T> take(Mono<T> work) {
    return Mono.create(
        sink -> {
          Sinks.Empty<Void> cancelled = Sinks.empty();
          sink.onCancel(cancelled::tryEmitEmpty);
          join(
              work.takeUntilOther(cancelled.asMono())
                  .doOnSuccess(sink::success)
                  .doOnError(sink::error)
                  .onErrorComplete());
        });
  }

  private synchronized void join(Mono<?> turn) {
    line.emitNext(turn, Sinks.EmitFailureHandler.FAIL_FAST);
  }
}
