package dev.braid.reactor;

import static java.util.Objects.requireNonNull;

import dev.braid.core.group.intake.Kind;
import dev.braid.core.group.member.Attempt;
import dev.braid.core.group.member.Member;
import java.lang.System.Logger.Level;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

/**
 * Calls a worker's handler for whatever its member says is next.
 *
 * <p>One thread does it for as long as calls return at once, which is fastest. When calls block,
 * more threads join, up to the concurrency, and they leave again when that ends. All fields are
 * guarded by the loop's monitor.
 */
final class Handlers<T> {
  private static final System.Logger LOG = System.getLogger(Worker.class.getName());
  private static final long BLOCKING = TimeUnit.MICROSECONDS.toNanos(200);
  private static final long WATCH = TimeUnit.MILLISECONDS.toNanos(5);

  private final Member<T> member;
  private final Loop loop;
  private final GroupSettings settings;
  private final Kind<T> kind;
  private final Function<? super T, ? extends Publisher<?>> handler;
  private final Runnable poller;
  private final BooleanSupplier holdsLeases;
  private int threads;
  private long starts;
  private boolean callsBlock;
  private boolean watching;

  Handlers(
      Member<T> member,
      Loop loop,
      GroupSettings settings,
      Kind<T> kind,
      Function<? super T, ? extends Publisher<?>> handler) {
    this.member = member;
    this.loop = loop;
    this.settings = settings;
    this.kind = kind;
    this.handler = handler;
    poller = loop::poll;
    holdsLeases =
        () -> {
          synchronized (loop) {
            return member.holdsLeases();
          }
        };
  }

  void startIfIdle() {
    synchronized (loop) {
      if (member.mayStart()) {
        if (threads == 0 || callsBlock) {
          addThread();
        } else {
          watch();
        }
      }
    }
  }

  private void addThread() {
    threads++;
    Client.execute(this::work);
  }

  /** Adds a thread if there is still work to start in a moment, and none has been started. */
  private void watch() {
    if (watching) {
      return;
    }
    watching = true;
    long seen = starts;
    Client.schedule(
        () -> {
          synchronized (loop) {
            watching = false;
            callsBlock |= starts == seen;
          }
          startIfIdle();
        },
        WATCH);
  }

  private void work() {
    HandlerCall<T> last = null;
    long myStart = 0;
    while (true) {
      Attempt<T> attempt;
      boolean poll;
      synchronized (loop) {
        boolean spare = false;
        if (last != null) {
          last.reportIfEnded(member);
          callsBlock =
              settings.concurrency > 1 && Client.now() - last.attempt().startedAt() > BLOCKING;
          spare = !callsBlock && threads > 1 && starts != myStart;
        }
        attempt = spare ? null : member.next();
        if (attempt == null) {
          threads--;
        } else {
          myStart = ++starts;
        }
        if (settings.concurrency > 1
            && (attempt != null || spare)
            && (callsBlock || !watching)
            && member.mayStart()) {
          if (callsBlock) {
            addThread();
          } else {
            watch();
          }
        }
        poll = member.wantsPoll();
      }
      if (poll) {
        loop.poll();
      }
      if (attempt == null) {
        return;
      }
      last = new HandlerCall<>(attempt, this);
      last.run();
    }
  }

  /** Calls the user's code. */
  Publisher<?> call(Attempt<T> attempt) {
    Throwable cause = attempt.givenUp();
    if (cause == null) {
      kind.attach(attempt.item(), poller, holdsLeases);
      return requireNonNull(
          handler.apply(attempt.item()),
          "The handler returned null. Return Mono.empty() if there is nothing to wait for.");
    }
    return Flux.fromIterable(kind.events(attempt.item()))
        .concatMap(event -> requireNonNull(settings.deadLetter).apply(event, cause));
  }

  /** Takes the outcome of a call that ended after its thread had gone on. */
  void onEnded(HandlerCall<T> call) {
    boolean poll;
    synchronized (loop) {
      call.reportIfEnded(member);
      poll = member.wantsPoll();
    }
    if (poll) {
      loop.poll();
    } else {
      startIfIdle();
    }
  }

  void onReturn(Attempt<T> attempt) {
    loop.input(() -> member.onReturn(attempt));
  }

  void log(Attempt<T> attempt, Throwable failure) {
    LOG.log(
        Level.WARNING,
        "The "
            + (attempt.givenUp() == null ? "" : "dead letter ")
            + "handler of group "
            + settings.name
            + " failed on "
            + kind.describe(attempt.item())
            + ".",
        failure);
  }
}
