package dev.braid.delivery;

import dev.braid.core.BraidException;
import dev.braid.core.ChangeBatch;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.Exceptions;
import reactor.core.publisher.BaseSubscriber;

/** A stream's batches, for a thread that pulls them. It reads a few megabytes ahead. */
public final class Changes {
  private static final Object END = new Object();

  private final Shift shift;
  private final BlockingQueue<Object> signals = new LinkedBlockingQueue<>();
  private final BaseSubscriber<ChangeBatch> subscriber =
      new BaseSubscriber<>() {
        @Override
        protected void hookOnSubscribe(Subscription subscription) {
          request(2);
        }

        @Override
        protected void hookOnNext(ChangeBatch batch) {
          signals.add(batch);
        }

        @Override
        protected void hookOnError(Throwable failure) {
          signals.add(failure);
        }

        @Override
        protected void hookOnComplete() {
          signals.add(END);
        }
      };
  private boolean ended;

  Changes(Shift shift) {
    this.shift = shift;
  }

  /**
   * Waits for the next batch, which may be empty. Null means that the shift is over or the stream
   * has ended.
   *
   * @throws BraidException if the stream cannot be read on, as when changes have expired
   */
  public @Nullable ChangeBatch next() throws InterruptedException {
    return ended ? null : accept(signals.take());
  }

  /**
   * As {@link #next}, but also null if none comes in time or the stream has failed, which {@code
   * next} then tells.
   */
  public @Nullable ChangeBatch poll(Duration wait) throws InterruptedException {
    Object signal = ended ? null : signals.poll(wait.toNanos(), TimeUnit.NANOSECONDS);
    if (signal instanceof Throwable) {
      signals.add(signal);
      return null;
    }
    return signal == null ? null : accept(signal);
  }

  private @Nullable ChangeBatch accept(Object signal) {
    if (!shift.isOver()) {
      if (signal instanceof ChangeBatch batch) {
        subscriber.request(1);
        return batch;
      }
      if (signal instanceof Throwable failure) {
        throw Exceptions.propagate(failure);
      }
    }
    ended = true;
    return null;
  }

  BaseSubscriber<ChangeBatch> subscriber() {
    return subscriber;
  }

  void close() {
    signals.add(END);
    subscriber.dispose();
  }
}
