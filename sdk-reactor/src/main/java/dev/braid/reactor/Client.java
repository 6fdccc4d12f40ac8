package dev.braid.reactor;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.BraidException;
import dev.braid.core.reader.Reading;
import dev.braid.core.source.ChangeSource;
import dev.braid.core.time.Hlc;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** What everything on one connection shares: the source, the threads, and being closed. */
final class Client {
  /** Something that must end before the source is closed. */
  interface User {
    /** Begins to end it, and returns what completes when it has. */
    CompletableFuture<?> close();

    /** What it reads; null until that is open. */
    @Nullable Reading reading();

    /** Has it look for changes without waiting for its next turn. */
    void wake();

    /** Whether it has ended. It throws the failure of a worker that has failed. */
    boolean isOver();

    /** Whether it has dealt with all changes up to a timestamp. Asking hurries that along. */
    boolean hasReached(Hlc timestamp);

    /** Names it, and says why it may be behind. */
    BraidException behind(Duration waited);
  }

  /**
   * Reactor's shared schedulers would not do: an application that fills them would stop its own
   * workers from renewing their leases. These threads end when they are idle.
   */
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setNameFormat("braid-%d").setDaemon(true).build());

  private static final ScheduledThreadPoolExecutor TIMER = timer();
  private static final long ORIGIN = System.nanoTime();

  private final ChangeSource source;
  private final Set<User> users = ConcurrentHashMap.newKeySet();

  /** Seeded here, as the system's source of entropy is a file that an event loop must not read. */
  private final SplittableRandom random = new SplittableRandom(new SecureRandom().nextLong());

  private final AtomicBoolean closed = new AtomicBoolean();

  Client(ChangeSource source) {
    this.source = source;
  }

  private static ScheduledThreadPoolExecutor timer() {
    ScheduledThreadPoolExecutor timer =
        new ScheduledThreadPoolExecutor(
            1, new ThreadFactoryBuilder().setNameFormat("braid-timer").setDaemon(true).build());
    timer.setRemoveOnCancelPolicy(true);
    timer.setKeepAliveTime(1, TimeUnit.MINUTES);
    timer.allowCoreThreadTimeOut(true);
    return timer;
  }

  /** The machines' clock. */
  static long now() {
    return System.nanoTime() - ORIGIN;
  }

  /** Runs a task that may block. */
  static void execute(Runnable task) {
    THREADS.execute(task);
  }

  /** Runs a task that returns at once, after some nanoseconds. */
  @CanIgnoreReturnValue
  static ScheduledFuture<?> schedule(Runnable task, long delay) {
    return TIMER.schedule(task, delay, TimeUnit.NANOSECONDS);
  }

  static BraidException closedFailure() {
    return new BraidException(
        "This Braid was closed. Keep it open for as long as its streams are read.");
  }

  /** A generator for one thread at a time, which no other process's resembles. */
  synchronized SplittableRandom random() {
    return random.split();
  }

  ChangeSource source() {
    if (closed.get()) {
      throw closedFailure();
    }
    return source;
  }

  /** One try of a blocking call, for requests that somebody is waiting on. */
  <R> Mono<R> once(Callable<R> call) {
    return Calls.blocking(call)
        .onErrorMap(
            SQLException.class,
            e -> new BraidException("The database failed: " + e.getMessage(), e));
  }

  void register(User user) {
    users.add(user);
    if (closed.get()) {
      var unused = user.close();
    }
  }

  void unregister(User user) {
    users.remove(user);
  }

  List<User> users() {
    return List.copyOf(users);
  }

  void close() {
    if (closed.compareAndSet(false, true)) {
      try (source) {
        CompletableFuture.allOf(
                users.stream().map(User::close).toArray(CompletableFuture<?>[]::new))
            .exceptionally(failure -> null)
            .join();
      }
    }
  }
}
