package dev.braid.delivery;

import static java.util.Objects.requireNonNull;

import dev.braid.core.BraidException;
import dev.braid.core.ChangeBatch;
import dev.braid.core.Position;
import dev.braid.core.Start;
import dev.braid.core.delivery.DeliveryStatus;
import dev.braid.core.delivery.DeliveryStatus.State;
import dev.braid.core.group.Turn;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.ConsumerGroup;
import dev.braid.reactor.Worker;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * A delivery from a start or a resume until it is paused, halts or finishes: one worker, whose
 * turns drive the sink.
 */
final class Run {
  private static final System.Logger LOG = System.getLogger(Delivery.class.getName());
  private static final Duration LEASE_CHECK = Duration.ofMillis(100);

  private final String name;
  private final String group;
  private final Sink sink;
  private final Function<Position, Flux<ChangeBatch>> reader;
  private final Circuit circuit;
  private final CompletableFuture<Worker> worker = new CompletableFuture<>();
  private final CompletableFuture<DeliveryStatus> outcome = new CompletableFuture<>();
  private final AtomicReference<@Nullable State> endsAs = new AtomicReference<>();
  private volatile @Nullable Throwable halt;
  private volatile @Nullable Shift shift;
  private volatile boolean hasTurn;

  Run(Site site, ChangeStream stream, Output output, Sink sink) {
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
    hasTurn = true;
    try {
      while (!ending.isDone() && endsAs.get() == null) {
        Duration wait = turn.isActive() ? attempt(turn) : LEASE_CHECK;
        var ignored =
            ending.copy().completeOnTimeout(null, wait.toNanos(), TimeUnit.NANOSECONDS).join();
      }
    } finally {
      hasTurn = false;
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
    if (cause != null) {
      LOG.log(Level.ERROR, name + " has halted: " + describe(cause));
      halt = cause;
      outcome.complete(new DeliveryStatus(State.HALTED, describe(cause)));
    } else {
      outcome.complete(
          new DeliveryStatus(asked == null ? State.STOPPED : asked, circuit.status().lastError()));
    }
  }

  /** Completes, never exceptionally, when the worker has stopped. */
  CompletableFuture<DeliveryStatus> outcome() {
    return outcome;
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
    return hasTurn || endsAs.get() != null
        ? own
        : new DeliveryStatus(State.STANDBY, own.lastError());
  }

  static String describe(Throwable failure) {
    return failure instanceof BraidException || failure instanceof Outage
        ? String.valueOf(failure.getMessage())
        : failure.toString();
  }
}
