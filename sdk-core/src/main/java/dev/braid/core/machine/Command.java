package dev.braid.core.machine;

import dev.braid.core.BraidException;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * A blocking call that a machine wants made. The runtime repeats it until it returns or throws a
 * {@link BraidException}, so it may take effect several times, and then answers once.
 *
 * @param call touches nothing of the machine's
 * @param onReply is an input of the machine
 * @param recover is an input of the machine, and says whether the machine goes on after the failure
 */
public record Command<R>(
    Target target, Callable<R> call, Consumer<R> onReply, Predicate<Throwable> recover) {
  /** What is called. Each has its own time limit and circuit breaker. */
  public enum Target {
    SOURCE,
    STORE
  }

  public Command(Target target, Callable<R> call, Consumer<R> onReply) {
    this(target, call, onReply, failure -> false);
  }
}
