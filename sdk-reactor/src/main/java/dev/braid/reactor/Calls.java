package dev.braid.reactor;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Futures;
import dev.braid.core.BraidException;
import dev.braid.core.jdbc.Sql;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.core.IntervalFunction;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

/**
 * Makes blocking calls to one source or store, off the caller's thread, for as long as it takes:
 * each try has a time limit, retries back off with jitter, and a circuit breaker keeps many readers
 * from pressing on what is down.
 */
final class Calls {
  static final Duration SOURCE_TIME_LIMIT = Duration.ofMinutes(2);

  private static final System.Logger LOG = System.getLogger(Calls.class.getName());

  /** Classes of SQLSTATE: a refused login, a missing database or schema, a missing right. */
  private static final Set<String> REFUSALS = Set.of("28", "3D", "3F", "42");

  private static final IntervalFunction PAUSES =
      IntervalFunction.ofExponentialRandomBackoff(
          Duration.ofMillis(20), 2, 0.5, Duration.ofSeconds(2));
  private static final int MOST_DOUBLINGS = 10;
  private static final CircuitBreakerConfig BREAKER =
      CircuitBreakerConfig.custom()
          .slidingWindowSize(20)
          .minimumNumberOfCalls(10)
          .failureRateThreshold(90)
          .waitDurationInOpenState(Duration.ofSeconds(1))
          .permittedNumberOfCallsInHalfOpenState(1)
          .recordException(Calls::isOutage)
          .build();

  private final String name;
  private final CircuitBreaker breaker;
  private final Duration timeLimit;
  private final AtomicReference<@Nullable Throwable> outage = new AtomicReference<>();

  Calls(String name, Duration timeLimit) {
    this.name = name;
    breaker = CircuitBreaker.of(name, BREAKER);
    this.timeLimit = timeLimit;
  }

  /** One try, on a thread of Braid's, which also delivers the result. Cancelling interrupts it. */
  static <R> Mono<R> blocking(Callable<R> call) {
    return Mono.create(
        sink -> {
          FutureTask<R> task = new FutureTask<>(call);
          sink.onCancel(() -> task.cancel(true));
          Client.execute(
              () -> {
                task.run();
                try {
                  if (!task.isCancelled()) {
                    sink.success(task.get());
                  }
                } catch (ExecutionException | InterruptedException e) {
                  sink.error(Objects.requireNonNullElse(e.getCause(), e));
                }
              });
        });
  }

  /** Cancelling interrupts the try that is under way. */
  <R> Mono<R> call(Callable<R> work) {
    return Mono.create(
        sink -> {
          Call<R> call = new Call<>(work, sink::success, sink::error);
          sink.onCancel(call);
          Client.execute(call);
        });
  }

  /**
   * One call, whose first try is made by the thread that runs it. Its outcome is told on a thread
   * of Braid's that may block. It is not a chain of operators, as it lies on the path of every
   * commit to its consumer.
   */
  final class Call<R> implements Runnable, Disposable {
    private final Callable<R> work;
    private final Consumer<R> onResult;
    private final Consumer<Throwable> onFailure;
    private volatile @Nullable FutureTask<R> attempt;
    private volatile boolean disposed;
    private int failures;

    Call(Callable<R> work, Consumer<R> onResult, Consumer<Throwable> onFailure) {
      this.work = work;
      this.onResult = onResult;
      this.onFailure = onFailure;
    }

    @Override
    public void run() {
      FutureTask<R> task = new FutureTask<>(work);
      attempt = task;
      if (disposed) {
        return;
      } else if (!breaker.tryAcquirePermission()) {
        retryLater();
        return;
      }
      // A try that ignores its interrupt keeps its thread, and the next does not wait for it.
      Future<?> limit =
          Client.schedule(
              () -> {
                if (task.cancel(true)) {
                  Client.execute(() -> fail(new TimeoutException()));
                }
              },
              timeLimit.toNanos());
      task.run();
      limit.cancel(false);
      if (!task.isCancelled()) {
        finish(task);
      } else if (disposed) {
        breaker.releasePermission();
      }
    }

    private void finish(Future<R> done) {
      R result;
      try {
        result = Futures.getDone(done);
      } catch (ExecutionException e) {
        fail(requireNonNull(e.getCause()));
        return;
      }
      breaker.onSuccess(0, TimeUnit.NANOSECONDS);
      report(null);
      if (!disposed) {
        onResult.accept(result);
      }
    }

    private void fail(Throwable cause) {
      Throwable failure =
          isDamage(cause) ? new BraidException(String.valueOf(cause.getMessage()), cause) : cause;
      breaker.onError(0, TimeUnit.NANOSECONDS, failure);
      report(failure);
      if (isOutage(failure)) {
        retryLater();
      } else if (!disposed) {
        onFailure.accept(failure);
      }
    }

    private void retryLater() {
      failures = Math.min(failures + 1, MOST_DOUBLINGS);
      Client.schedule(
          () -> Client.execute(this), TimeUnit.MILLISECONDS.toNanos(PAUSES.apply(failures)));
    }

    @Override
    public void dispose() {
      disposed = true;
      FutureTask<R> task = attempt;
      if (task != null) {
        task.cancel(true);
      }
    }
  }

  /** As {@link #call}, but for a start-up, where a refusal means that something is set wrongly. */
  <R> Mono<R> open(Callable<R> call) {
    return call(
        () -> {
          try {
            return call.call();
          } catch (SQLException e) {
            String state = String.valueOf(e.getSQLState());
            if (e instanceof SQLNonTransientConnectionException
                || REFUSALS.stream().anyMatch(state::startsWith)) {
              throw new BraidException("The database refused " + name + ": " + e.getMessage(), e);
            }
            throw e;
          }
        });
  }

  /** The failure that is being retried, if there is one. */
  @Nullable Throwable outage() {
    return outage.get();
  }

  private void report(@Nullable Throwable failure) {
    if (failure == null) {
      if (outage.get() != null && outage.getAndSet(null) != null) {
        LOG.log(Level.INFO, "Calls for " + name + " succeed again.");
      }
    } else if (isOutage(failure) && outage.getAndSet(failure) == null) {

      LOG.log(
          Level.WARNING, "A call for " + name + " failed, and is being retried: " + cause(failure));
      LOG.log(Level.DEBUG, "The call for " + name + " failed here.", failure);
    }
  }

  private static boolean isDamage(Throwable failure) {
    return failure instanceof SQLException sql && Sql.DAMAGED.equals(sql.getSQLState());
  }

  /** One line. A driver's message may go on with a server's stack trace. */
  private String cause(Throwable failure) {
    if (failure instanceof TimeoutException) {
      return "No answer came in " + timeLimit.toMillis() + " ms.";
    }
    return String.valueOf(failure instanceof SQLException ? failure.getMessage() : failure)
        .lines()
        .findFirst()
        .orElse("");
  }

  private static boolean isOutage(Throwable failure) {
    return failure instanceof Exception && !(failure instanceof BraidException);
  }
}
