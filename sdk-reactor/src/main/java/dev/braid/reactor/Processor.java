package dev.braid.reactor;

import dev.braid.core.BraidException;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;

/** A group with its handler. Each start makes a new worker. */
public final class Processor {
  private final Supplier<GroupWorker<?>> workers;

  Processor(Supplier<GroupWorker<?>> workers) {
    this.workers = workers;
  }

  /**
   * Starts a worker, whose threads do not keep the JVM alive. Unless it is called on an event loop
   * or the database is slow to answer, it returns once the group is stored, and throws what would
   * keep the worker from running. Later failures go to {@link Worker#terminated} and the log.
   *
   * @throws BraidException for an unknown stream, say, or transactions on Phoenix
   */
  public Worker start() {
    GroupWorker<?> worker = workers.get();
    if (worker.start() instanceof RuntimeException refusal) {
      throw refusal;
    }
    return worker;
  }

  /**
   * Starts a worker for each subscriber. The Mono ends as {@link Worker#terminated} does, and
   * cancelling it begins a graceful stop of up to ten seconds.
   */
  public Mono<Void> run() {
    return Mono.defer(
        () -> {
          GroupWorker<?> worker = workers.get();
          worker.start();
          return worker
              .terminated()
              .doOnCancel(
                  () -> {
                    var unused = worker.close();
                  });
        });
  }
}
