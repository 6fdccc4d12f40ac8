package dev.braid.reactor;

import dev.braid.core.BraidException;
import dev.braid.core.group.WorkerStatus;
import java.time.Duration;
import reactor.core.publisher.Mono;

/** A running member of a {@link ConsumerGroup}. Its methods are thread-safe and do not block. */
public interface Worker {
  /**
   * Begins to stop at once: it finishes everything up to the last change that it has started,
   * stores its checkpoints and gives up its partitions, so that nothing is repeated. Handlers that
   * are still running after the timeout are cancelled, and their changes are delivered again.
   *
   * @return the same as {@link #terminated}
   */
  Mono<Void> stop(Duration timeout);

  /** Starts no more handlers until {@link #resume}, and keeps its share of the partitions. */
  void pause();

  void resume();

  /**
   * Completes when the whole group has finished and checkpointed every change committed before the
   * subscription, or when this worker has stopped. It fails as {@link #terminated} does, or after
   * the timeout with a {@link BraidException} that says what holds the worker up. On Phoenix it
   * takes the settle time, and includes the late events that show in this worker's partitions.
   */
  Mono<Void> caughtUp(Duration timeout);

  /** What it is doing now, and what holds it up. */
  WorkerStatus status();

  /**
   * Completes when the worker has stopped or has reached the stream's end, or fails with what ended
   * it. Cancelling this does not affect the worker.
   */
  Mono<Void> terminated();
}
