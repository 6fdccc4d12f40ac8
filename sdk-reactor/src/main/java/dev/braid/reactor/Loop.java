package dev.braid.reactor;

import dev.braid.core.machine.Command;
import dev.braid.core.machine.Machine;
import dev.braid.core.machine.Outbox;
import dev.braid.core.source.Feed;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;

/**
 * Drives a {@link Machine}. Its monitor gives the machine one input at a time, on whichever thread
 * has one, and is never held during a call or while a user's code runs.
 */
final class Loop {
  /** Looks at the machine after each poll, outside the monitor. */
  interface Follower {
    /** With {@code mayBlock}, the thread is Braid's own and has nothing else to do. */
    void afterPoll(boolean mayBlock);
  }

  private final Machine machine;
  private final Calls source;
  private final Calls store;
  private final Follower follower;
  private final Disposable.Composite resources = Disposables.composite();

  private @Nullable ScheduledFuture<?> timer;
  private long timerAt = Outbox.NEVER;

  Loop(Machine machine, Calls source, Calls store, Follower follower) {
    this.machine = machine;
    this.source = source;
    this.store = store;
    this.follower = follower;
  }

  /** Whether commits of these streams can wake a machine. */
  static boolean canWatch(List<Feed> feeds) {
    Runnable unwatch = feeds.get(0).watch(() -> {}, false);
    if (unwatch != null) {
      unwatch.run();
    }
    return unwatch != null;
  }

  /** Has commits wake the machine. With {@code anyCommit}, those of other tables do too. */
  void watch(List<Feed> feeds, boolean anyCommit) {
    Runnable wake = waker(machine::wake);
    for (Feed feed : feeds) {
      Runnable unwatch = feed.watch(wake, anyCommit);
      if (unwatch != null) {
        closeWith(unwatch::run);
      }
    }
  }

  void closeWith(Disposable resource) {
    if (!resources.add(resource)) {
      resource.dispose();
    }
  }

  /** Gives the machine an input, and does what it asks for next. */
  void input(Runnable input) {
    input(input, false);
  }

  void poll() {
    input(() -> {}, false);
  }

  /** Ends the timer, the wake-ups and the calls that are under way. */
  void close() {
    resources.dispose();
    synchronized (this) {
      setTimer(Outbox.NEVER);
    }
  }

  /**
   * What gives the machine an input for a committing thread, which must not wait for the monitor.
   * Calls that come before the input is given count as one.
   */
  Runnable waker(Runnable input) {
    AtomicBoolean waking = new AtomicBoolean();
    return () -> {
      if (waking.compareAndSet(false, true)) {
        Client.execute(
            () -> {
              waking.set(false);
              wake(input);
            });
      }
    };
  }

  private void input(Runnable input, boolean mayBlock) {
    List<Runnable> calls = take(input);
    if (calls != null) {
      calls.forEach(Client::execute);
      follower.afterPoll(mayBlock);
    }
  }

  /** The thread that a commit has woken makes the first call itself, and so wakes no other. */
  private void wake(Runnable input) {
    List<Runnable> calls = take(input);
    if (calls != null) {
      calls.stream().skip(1).forEach(Client::execute);
      follower.afterPoll(calls.isEmpty());
      if (!calls.isEmpty()) {
        calls.get(0).run();
      }
    }
  }

  /** Gives the machine an input, and returns the calls that it asks for; null once closed. */
  private @Nullable List<Runnable> take(Runnable input) {
    Outbox outbox = new Outbox();
    synchronized (this) {
      if (resources.isDisposed()) {
        return null;
      }
      try {
        input.run();
        machine.poll(outbox);
      } catch (RuntimeException e) {
        machine.fail(e);
        Client.schedule(this::poll, TimeUnit.MILLISECONDS.toNanos(10));
      }
      if (outbox.wakeAt() < timerAt) {
        setTimer(outbox.wakeAt());
      }
    }
    List<Runnable> calls = new ArrayList<>();
    outbox.commands().forEach(command -> calls.add(callFor(command)));
    return calls;
  }

  private void setTimer(long at) {
    if (timer != null) {
      timer.cancel(false);
    }
    timerAt = at;
    timer =
        at == Outbox.NEVER
            ? null
            : Client.schedule(
                () -> Client.execute(() -> input(() -> setTimer(Outbox.NEVER), true)),
                at - Client.now());
  }

  private <R> Runnable callFor(Command<R> command) {
    Disposable.Swap handle = Disposables.swap();
    Consumer<Runnable> answer =
        reply -> {
          resources.remove(handle);
          input(reply, true);
        };
    Calls.Call<R> call =
        (command.target() == Command.Target.SOURCE ? source : store)
        .new Call<>(
            command.call(),
            result -> answer.accept(() -> command.onReply().accept(result)),
            failure ->
                answer.accept(
                    () -> {
                      if (!command.recover().test(failure)) {
                        machine.fail(failure);
                      }
                    }));
    handle.update(call);
    closeWith(handle);
    return call;
  }
}
