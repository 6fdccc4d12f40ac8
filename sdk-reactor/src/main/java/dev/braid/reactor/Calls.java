package dev.braid.reactor;

import dev.braid.core.BraidException;
import dev.braid.core.jdbc.Sql;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.reactor.circuitbreaker.operator.CircuitBreakerOperator;
import io.github.resilience4j.reactor.retry.RetryOperator;
import io.github.resilience4j.reactor.timelimiter.TimeLimiterOperator;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import io.github.resilience4j.timelimiter.TimeLimiter;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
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

  private static final RetryConfig RETRY =
      RetryConfig.custom()
          .maxAttempts(Integer.MAX_VALUE)
          .intervalFunction(
              IntervalFunction.ofExponentialRandomBackoff(
                  Duration.ofMillis(20), 2, 0.5, Duration.ofSeconds(2)))
          .retryOnException(Calls::isOutage)
          .build();

  private static final CircuitBreakerConfig BREAKER =
      CircuitBreakerConfig.custom()
          .slidingWindowSize(20)
          .minimumNumberOfCalls(10)
          .failureRateThreshold(90)
          .slowCallDurationThreshold(SOURCE_TIME_LIMIT)
          .waitDurationInOpenState(Duration.ofSeconds(1))
          .permittedNumberOfCallsInHalfOpenState(1)
          .recordException(Calls::isOutage)
          .build();

  private final String name;
  private final Retry retry;
  private final CircuitBreaker breaker;
  private final TimeLimiter timeLimiter;
  private final AtomicReference<@Nullable Throwable> outage = new AtomicReference<>();

  Calls(String name, Duration timeLimit) {
    this.name = name;
    retry = Retry.of(name, RETRY);
    breaker = CircuitBreaker.of(name, BREAKER);
    timeLimiter = TimeLimiter.of(timeLimit);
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

  <R> Mono<R> call(Callable<R> call) {
    return blocking(call)
        .onErrorMap(
            Calls::isDamage,
            damage -> new BraidException(String.valueOf(damage.getMessage()), damage))
        .transform(TimeLimiterOperator.of(timeLimiter))
        .doOnEach(signal -> report(signal.getThrowable()))
        .transform(CircuitBreakerOperator.of(breaker))
        .transformDeferred(RetryOperator.of(retry));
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
      return "No answer came in "
          + timeLimiter.getTimeLimiterConfig().getTimeoutDuration().toMillis()
          + " ms.";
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
