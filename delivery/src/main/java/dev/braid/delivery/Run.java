package dev.braid.delivery;

import static java.util.Objects.requireNonNull;

import dev.braid.core.BraidException;
import dev.braid.core.ChangeBatch;
import dev.braid.core.ChangesExpiredException;
import dev.braid.core.Position;
import dev.braid.core.Start;
import dev.braid.core.delivery.DeliveryStatus;
import dev.braid.core.delivery.DeliveryStatus.State;
import dev.braid.core.group.intake.Turn;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.ConsumerGroup;
import dev.braid.reactor.Worker;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * A delivery from a start or a resume until it is paused, halts or finishes: one worker, whose
 * turns drive the sink.
 */
final class Run {
  static final System.Logger LOG = System.getLogger(Delivery.class.getName());
  private static final Duration LEASE_CHECK = Duration.ofMillis(100);

  private final String name;
  private final String group;
  private final Sink sink;
  private final Consumer<DeliveryStatus> onEnd;
  private final Function<Position, Flux<ChangeBatch>> reader;
  private final Circuit circuit;
  private final CompletableFuture<Worker> worker = new CompletableFuture<>();
  private final CompletableFuture<DeliveryStatus> outcome = new CompletableFuture<>();
  private final AtomicReference<@Nullable State> endsAs = new AtomicReference<>();
  private volatile @Nullable Throwable halt;
  private volatile @Nullable Shift shift;
  private volatile @Nullable Turn held;

  Run(Site site, ChangeStream stream, Output output, Sink sink, Consumer<DeliveryStatus> onEnd) {
    this.onEnd = onEnd;
    this.name = "The delivery to " + output.target();
    this.group = site.group();
    this.sink = sink;
    reader =
        position -> {
          ChangeStream rest = stream.from(Start.after(position));
          return output.needsTransactions() ? rest.commitBatches() : rest.batches();
        };
    circuit = new Circuit(output.retries(), new SplittableRandom());
  }

  void start(ConsumerGroup consumers) {
    Worker started = consumers.processInTurns(turn -> Mono.fromRunnable(() -> work(turn))).start();
    worker.complete(started);
    started.terminated().subscribe(null, this::onTerminated, () -> onTerminated(null));
  }

  private void work(Turn turn) {
    CompletableFuture<?> ending = turn.ending();
    var unused = ending.thenRun(this::endShift);
    held = turn;
    try {
      while (!ending.isDone() && endsAs.get() == null) {
        Duration wait = turn.isActive() ? attempt(turn) : LEASE_CHECK;
        var ignored =
            ending.copy().completeOnTimeout(null, wait.toNanos(), TimeUnit.NANOSECONDS).join();
      }
    } finally {
      held = null;
    }
  }

  private void endShift() {
    Shift current = shift;
    if (current != null) {
      current.end();
    }
  }

  /** Returns how long to wait before the next. */
  private Duration attempt(Turn turn) {
    Shift current = new Shift(turn, group, reader, circuit);
    shift = current;
    try {
      if (!current.isOver()) {
        sink.occupy();
        sink.deliver(current);
      }
      if (current.end()) {
        end(State.FINISHED, Delivery.STOP_TIMEOUT);
      }
    } catch (BraidException | Error e) {
      // What fails as its stream is dropped or its connection closed has not halted by itself.
      if (!current.isOver()) {
        halt = e;
        end(State.HALTED, Delivery.STOP_TIMEOUT);
      }
    } catch (Exception e) {
      if (!current.isOver()) {
        if (circuit.status().state() == State.RUNNING) {
          LOG.log(Level.WARNING, name + " failed, and is being retried: " + describe(e));
        }
        return circuit.onFailure(
            describe(e), e instanceof Outage outage ? outage.leastWait() : Duration.ZERO);
      }
    } finally {
      current.end();
    }
    return Duration.ZERO;
  }

  /** Begins a graceful stop. The first reason stands. */
  void end(State state, Duration timeout) {
    endsAs.compareAndSet(null, state);
    var unused = worker.thenAccept(running -> running.stop(timeout));
  }

  private void onTerminated(@Nullable Throwable failure) {
    State asked = endsAs.get();
    Throwable cause = asked == State.HALTED ? halt : asked == null ? failure : null;
    DeliveryStatus end =
        new DeliveryStatus(asked == null ? State.STOPPED : asked, circuit.status().lastError());
    if (cause != null) {

      halt = cause;
      end = new DeliveryStatus(State.HALTED, describe(cause));
    }
    // Whoever waits for the outcome then finds it recorded.
    try {
      onEnd.accept(end);
    } finally {
      outcome.complete(end);
    }
  }

  /** Completes, never exceptionally, when the worker has stopped. */
  CompletableFuture<DeliveryStatus> outcome() {
    return outcome;
  }

  @Nullable Position position() {
    Turn turn = held;
    return turn == null ? null : turn.position();
  }

  Mono<Void> terminated() {
    return Mono.fromFuture(outcome, true)
        .flatMap(
            end -> end.state() == State.HALTED ? Mono.error(requireNonNull(halt)) : Mono.empty());
  }

  DeliveryStatus status() {
    if (outcome.isDone()) {
      return outcome.join();
    }
    DeliveryStatus own = circuit.status();
    Throwable outage = worker.join().status().problem();
    if (outage != null && own.state() == State.RUNNING) {
      return new DeliveryStatus(State.RETRYING, describe(outage));
    }
    return held != null || endsAs.get() != null
        ? own
        : new DeliveryStatus(State.STANDBY, own.lastError());
  }

  static String describe(Throwable failure) {
    if (failure instanceof ChangesExpiredException) {
      return failure.getMessage()
          + " In SQL, SEEK EARLIEST and RESUME go on without them, and a binlog is dropped and created again.";
    }
    return failure instanceof BraidException || failure instanceof Outage
        ? String.valueOf(failure.getMessage())
        : failure.toString();
  }
}
