package dev.braid.reactor;

import static java.util.Objects.requireNonNull;

import dev.braid.core.BraidException;
import dev.braid.core.ChangeBatch;
import dev.braid.core.Position;
import dev.braid.core.reader.Observer;
import dev.braid.core.reader.ReadLimits;
import dev.braid.core.reader.Reading;
import dev.braid.core.source.Feed;
import dev.braid.core.time.Hlc;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Operators;

/** Hands one subscriber what it asks for, always on a thread of Braid's. */
final class StreamSubscription<T> implements Subscription, Client.User {
  private record Opened(Reading reading, Position start) {}

  private record Running<T>(
      Reading reading,
      Observer observer,
      Loop loop,
      Function<ChangeBatch, Iterable<? extends T>> items) {}

  private final Client client;
  private final Selection selection;
  private final View<T> view;
  private final Disposable.Composite resources = Disposables.composite();
  private final AtomicLong requested = new AtomicLong();

  /** The thread that raises this from 0 has the subscriber to itself until it is 0 again. */
  private final AtomicInteger signals = new AtomicInteger();

  /** Null once it has cancelled or had its last signal. */
  private volatile @Nullable CoreSubscriber<? super T> subscriber;

  private volatile @Nullable Running<T> running;
  private volatile @Nullable Throwable failure;
  private Iterator<? extends T> items = Collections.emptyIterator();

  /** The subscriber will have had all up to this when the items are used up. */
  private Hlc itemsEnd = Hlc.MIN;

  private volatile Hlc delivered = Hlc.MIN;
  private volatile boolean released;

  StreamSubscription(
      Client client, Selection selection, View<T> view, CoreSubscriber<? super T> subscriber) {
    this.client = client;
    this.selection = selection;
    this.view = view;
    this.subscriber = subscriber;
  }

  void start() {
    requireNonNull(subscriber).onSubscribe(this);
    client.register(this);
    if (subscriber == null) {
      client.unregister(this);
      return;
    }
    Calls calls = new Calls("stream " + selection.describe(), Calls.SOURCE_TIME_LIMIT);
    Opening opening = new Opening();
    closeWith(opening::finish);
    closeWith(
        calls
            .open(() -> open(opening))
            .doOnEach(signal -> opening.finish())
            .subscribe(opened -> run(opened, calls), this::fail));
    if (selection.dependsOnNow()) {
      opening.await();
    }
  }

  private Opened open(Opening opening) throws SQLException {
    List<Feed> feeds = selection.openToRead(client.source(), view.wholeTransactions());
    Position start = selection.resolveStart(feeds, view.wholeTransactions(), opening::delay);
    return new Opened(
        new Reading(
            feeds, selection.upTo(feeds), Loop.canWatch(feeds), ReadLimits.observing(feeds)),
        start);
  }

  private void run(Opened opened, Calls calls) {
    Observer observer = new Observer(opened.reading, opened.start, view.ordered(), Client::now);
    Loop loop = new Loop(observer, calls, calls, mayBlock -> afterPoll(observer, mayBlock));
    running = new Running<>(opened.reading, observer, loop, view.items().apply(opened.start));
    closeWith(loop::close);
    loop.watch(opened.reading.feeds(), view.ordered() && opened.reading.feeds().size() > 1);
    loop.poll();
  }

  private void afterPoll(Observer observer, boolean mayBlock) {
    boolean news;
    synchronized (requireNonNull(running).loop) {
      news = observer.hasBatch() || observer.isOver();
    }
    if (news) {
      signal(mayBlock);
    }
  }

  @Override
  public void request(long count) {
    if (Operators.validate(count)) {
      requested.accumulateAndGet(count, Operators::addCap);
      if (running != null) {
        signal(false);
      }
    }
  }

  @Override
  public void cancel() {
    subscriber = null;
    resources.dispose();
    released = true;
    client.unregister(this);
  }

  @Override
  public @Nullable Reading reading() {
    Running<T> current = running;
    return current == null ? null : current.reading;
  }

  @Override
  public void wake() {
    Running<T> current = requireNonNull(running);
    current.loop.input(current.observer::wake);
  }

  @Override
  public boolean isOver() {
    return released;
  }

  @Override
  public boolean hasReached(Hlc timestamp) {
    signal(false);
    return delivered.compareTo(timestamp) >= 0;
  }

  @Override
  public BraidException behind(Duration waited) {
    return new BraidException(
        "A subscriber of "
            + selection.describe()
            + " has not caught up after "
            + waited.toMillis()
            + " ms"
            + (requested.get() == 0 ? ", and is asking for no more." : "."));
  }

  @Override
  public CompletableFuture<?> close() {
    resources.dispose();
    fail(Client.closedFailure());
    return CompletableFuture.completedFuture(null);
  }

  private void fail(Throwable cause) {
    failure = cause;
    signal(false);
  }

  private void closeWith(Disposable resource) {
    if (!resources.add(resource)) {
      resource.dispose();
    }
  }

  private void signal(boolean mayBlock) {
    if (signals.getAndIncrement() == 0) {
      if (mayBlock) {
        drain();
      } else {
        Client.execute(this::drain);
      }
    }
  }

  private void drain() {
    for (int seen = 1; seen != 0; seen = signals.addAndGet(-seen)) {
      try {
        while (emit() && refill()) {}
      } catch (RuntimeException | Error e) {
        end(e);
      }
    }
  }

  /** Emits as far as there is demand, and says whether the current batch is used up. */
  private boolean emit() {
    while (subscriber != null && failure == null && items.hasNext()) {
      long demand = requested.get();
      if (demand == 0) {
        return false;
      }
      long emitted = 0;
      for (CoreSubscriber<? super T> to;
          emitted < demand && (to = subscriber) != null && items.hasNext();
          emitted++) {
        to.onNext(items.next());
      }
      if (demand != Long.MAX_VALUE) {
        requested.addAndGet(-emitted);
      }
    }
    if (failure != null) {
      end(failure);
    }
    return subscriber != null;
  }

  /** Takes the next batch, or ends the subscription if none will come. */
  private boolean refill() {
    Running<T> current = running;
    if (current == null) {
      return false;
    }
    ChangeBatch batch;
    boolean over;
    Throwable cause;
    synchronized (current.loop) {
      over = current.observer.isOver();
      cause = current.observer.failure();
      batch = current.observer.take();
      if (batch == null && !over && !current.observer.mayOweLateEvents()) {
        delivered = current.observer.reached();
      } else if (batch != null && current.reading.isCommitOrdered()) {
        delivered = itemsEnd;
      }
    }
    if (batch == null) {
      items = Collections.emptyIterator();
      if (over) {
        end(cause);
      }
      return false;
    }
    current.loop.poll();
    itemsEnd = batch.resolved();
    items = current.items.apply(batch).iterator();
    return true;
  }

  private void end(@Nullable Throwable cause) {
    CoreSubscriber<? super T> to = subscriber;
    subscriber = null;
    resources.dispose();
    try {
      if (to != null && cause != null) {
        to.onError(cause);
      } else if (to != null) {
        to.onComplete();
      }
    } finally {
      cancel();
    }
  }
}
