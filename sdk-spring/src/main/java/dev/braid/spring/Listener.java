package dev.braid.spring;

import dev.braid.core.BraidException;
import dev.braid.reactor.Processor;
import dev.braid.reactor.Worker;
import java.lang.reflect.Method;
import java.time.Duration;
import reactor.core.publisher.Mono;

/**
 * A listener that is ready to start.
 *
 * @param fit fails with an {@link IllegalArgumentException} if its record cannot be bound
 */
record Listener(String name, Method method, Mono<Void> fit, Processor processor) {
  private static final Duration LONGEST_CHECK = Duration.ofSeconds(5);

  Worker start() {
    try {
      // The worker meets any other failure too, and knows which to ride out.
      fit.onErrorComplete(BraidException.class).take(LONGEST_CHECK).block();
      return processor.start();
    } catch (RuntimeException e) {
      throw SetupException.in(method, e);
    }
  }
}
