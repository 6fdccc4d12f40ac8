package dev.braid.reactor;

import dev.braid.core.group.member.Attempt;
import dev.braid.core.group.member.Member;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;

/** One attempt at the user's handler: the call, and the subscription to what it returned. */
final class HandlerCall<T> implements CoreSubscriber<Object>, Runnable {
  private final Attempt<T> attempt;
  private final Handlers<T> handlers;

  /** The thread that is inside the handler, until it has returned. */
  private @Nullable Thread caller = Thread.currentThread();

  private @Nullable Subscription subscription;
  private boolean cancelled;
  private @Nullable Throwable failure;
  private volatile boolean ended;

  HandlerCall(Attempt<T> attempt, Handlers<T> handlers) {
    this.attempt = attempt;
    this.handlers = handlers;
  }

  Attempt<T> attempt() {
    return attempt;
  }

  @Override
  public void run() {
    attempt.onCancel(this::cancel);
    try {
      handlers.call(attempt).subscribe(this);
    } catch (Throwable e) {
      onError(e);
    }
    boolean wasCancelled;
    synchronized (this) {
      caller = null;
      wasCancelled = cancelled;
    }
    // An interrupt was meant for this call, and must not reach the next.
    Thread.interrupted();
    if (wasCancelled) {
      handlers.onReturn(attempt);
    }
  }

  /** Tells the member the outcome, if there is one yet. It does no harm to tell it twice. */
  void reportIfEnded(Member<T> member) {
    if (!ended) {
      return;
    }
    if (failure == null) {
      member.succeed(attempt);
    } else {
      member.fail(attempt, failure);
    }
  }

  @Override
  public void onSubscribe(Subscription given) {
    boolean unwanted;
    synchronized (this) {
      subscription = given;
      unwanted = cancelled;
    }
    if (unwanted) {
      given.cancel();
    } else {
      given.request(Long.MAX_VALUE);
    }
  }

  @Override
  public void onNext(Object ignored) {}

  @Override
  public void onError(Throwable cause) {
    failure = cause;
    handlers.log(attempt, cause);
    onComplete();
  }

  @Override
  public void onComplete() {
    ended = true;
    if (caller != Thread.currentThread()) {
      handlers.onEnded(this);
    }
  }

  private void cancel() {
    Subscription toCancel;
    boolean returned;
    synchronized (this) {
      cancelled = true;
      returned = caller == null;
      toCancel = subscription;
      if (caller != null) {
        caller.interrupt();
      }
    }
    if (toCancel != null) {
      toCancel.cancel();
    }
    if (returned) {
      handlers.onReturn(attempt);
    }
  }
}
