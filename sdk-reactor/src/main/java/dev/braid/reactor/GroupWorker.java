package dev.braid.reactor;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.group.Groups;
import dev.braid.core.group.WorkerStatus;
import dev.braid.core.group.intake.Kind;
import dev.braid.core.group.member.Attempt;
import dev.braid.core.group.member.Member;
import dev.braid.core.reader.ReadLimits;
import dev.braid.core.reader.Reading;
import dev.braid.core.source.Feed;
import dev.braid.core.time.Hlc;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Gives a {@link Member} its life: it opens the streams, joins the group, and cleans up after it.
 */
final class GroupWorker<T> implements Worker, Client.User {
  private static final System.Logger LOG = System.getLogger(Worker.class.getName());
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration HOLD_INTERVAL = Duration.ofSeconds(30);
  private static final Duration LAST_HOLD_TIMEOUT = Duration.ofSeconds(2);

  private record Opened(Reading reading, Groups groups, CheckpointStore store) {}

  private record Running<T>(
      Member<T> member,
      Loop loop,
      Handlers<T> handlers,
      Groups groups,
      WorkerMeters meters,
      Reading reading) {}

  private final GroupSettings settings;
  private final Kind<T> kind;
  private final Function<? super T, ? extends Publisher<?>> handler;
  private final String id;
  private final Calls sourceCalls;
  private final Calls storeCalls;
  private final Disposable.Swap opener = Disposables.swap();
  private final Opening opening = new Opening();
  private final AtomicBoolean ending = new AtomicBoolean();
  private final CompletableFuture<@Nullable Void> terminated = new CompletableFuture<>();
  private volatile @Nullable Running<T> running;
  private volatile @Nullable Throwable refusal;
  private volatile boolean paused;

  GroupWorker(
      GroupSettings settings, Kind<T> kind, Function<? super T, ? extends Publisher<?>> handler) {
    this.settings = settings;
    this.kind = kind;
    this.handler = handler;
    id =
        ProcessHandle.current().pid()
            + "-"
            + HexFormat.of().toHexDigits(settings.client.random().nextLong());
    sourceCalls =
        new Calls(
            "group " + settings.name + " on " + settings.selection.describe(),
            Calls.SOURCE_TIME_LIMIT);
    storeCalls =
        new Calls("the checkpoints of group " + settings.name, settings.lease.dividedBy(2));
  }

  /** Returns what has already kept the worker from running, if anything has. */
  @CanIgnoreReturnValue
  @Nullable Throwable start() {
    settings.client.register(this);
    if (ending.get()) {
      return Client.closedFailure();
    }
    opener.update(sourceCalls.open(this::open).subscribe(this::run, this::refuse));
    opening.await();
    return refusal;
  }

  private Opened open() throws Exception {
    Selection selection = settings.selection;
    boolean transactional = Kind.TRANSACTIONS.equals(kind);
    List<Feed> feeds = selection.openToRead(settings.client.source(), transactional);
    Groups groups = settings.groups(feeds);
    groups.create(
        settings.name,
        kind.use(),
        () -> selection.resolveStart(feeds, transactional, opening::delay));
    return new Opened(
        new Reading(
            feeds, selection.upTo(feeds), Loop.canWatch(feeds), ReadLimits.processing(feeds)),
        groups,
        settings.store());
  }

  private void run(Opened opened) {
    Member.Identity identity =
        new Member.Identity(id, opened.store, opened.groups.key(settings.name));
    Member<T> member =
        new Member<>(
            identity,
            kind,
            settings.policy(),
            opened.reading,
            Client::now,
            settings.client.random());
    Loop loop = new Loop(member, sourceCalls, storeCalls, mayBlock -> afterPoll());
    synchronized (this) {
      if (ending.get()) {
        return;
      }
      running =
          new Running<>(
              member,
              loop,
              new Handlers<>(member, loop, settings, kind, handler),
              opened.groups,
              new WorkerMeters(settings, id, this),
              opened.reading);
    }
    loop.watch(
        opened.reading.feeds(),
        Kind.TRANSACTIONS.equals(kind) && opened.reading.feeds().size() > 1);
    Runnable unwatch = opened.store.watch(identity.key(), loop.waker(member::onStoreChange));
    if (unwatch != null) {
      loop.closeWith(unwatch::run);
      loop.input(member::stopPollingStore);
    }
    loop.closeWith(
        Flux.interval(HOLD_INTERVAL)
            .onBackpressureDrop()
            .concatMap(tick -> renewHold(), 0)
            .subscribe());
    loop.input(() -> member.setPaused(paused));
    opening.finish();
  }

  private void refuse(Throwable cause) {
    refusal = cause;
    if (ending.compareAndSet(false, true)) {
      terminate(cause);
    }
  }

  private void afterPoll() {
    Running<T> current = requireNonNull(running);
    List<Attempt<T>> cancelled;
    Member.Counts counts;
    boolean stopped;
    Throwable failure;
    synchronized (current.loop) {
      cancelled = current.member.takeCancelled();
      counts = current.member.counts();
      stopped = current.member.isStopped();
      failure = current.member.failure();
    }
    cancelled.forEach(Attempt::cancel);
    current.meters.count(counts);
    current.handlers.startIfIdle();
    if (stopped && ending.compareAndSet(false, true)) {
      current.loop.close();
      current.meters.close();
      renewHold()
          .timeout(LAST_HOLD_TIMEOUT, Mono.empty())
          .doFinally(signal -> Client.execute(() -> terminate(failure)))
          .subscribe();
    }
  }

  /** A hold that is not renewed keeps more than it need, and the next renewal mends that. */
  private Mono<?> renewHold() {
    Running<T> current = requireNonNull(running);
    Position position;
    synchronized (current.loop) {
      position = current.member.storedPosition();
    }
    return position == null
        ? Mono.empty()
        : Calls.blocking(
                () -> {
                  current.groups.hold(settings.name, position);
                  return position;
                })
            .timeout(HOLD_INTERVAL)
            .onErrorComplete();
  }

  private void terminate(@Nullable Throwable failure) {
    settings.client.unregister(this);
    opening.finish();
    if (failure == null) {
      terminated.complete(null);
    } else {
      LOG.log(Level.ERROR, "A worker of group " + settings.name + " has stopped.", failure);
      terminated.completeExceptionally(failure);
    }
  }

  @Override
  public Mono<Void> stop(Duration timeout) {
    Running<T> current;
    boolean neverRan;
    synchronized (this) {
      current = running;
      neverRan = current == null && ending.compareAndSet(false, true);
    }
    if (neverRan) {
      opener.dispose();
      terminate(null);
    } else if (current != null) {
      current.loop.input(() -> current.member.stop(timeout));
    }
    return terminated();
  }

  @Override
  public CompletableFuture<?> close() {
    var unused = stop(CLOSE_TIMEOUT);
    return terminated;
  }

  @Override
  public void pause() {
    setPaused(true);
  }

  @Override
  public void resume() {
    setPaused(false);
  }

  private void setPaused(boolean now) {
    paused = now;
    Running<T> current = running;
    if (current != null) {
      current.loop.input(() -> current.member.setPaused(paused));
    }
  }

  @Override
  public Mono<Void> caughtUp(Duration timeout) {
    return CatchUp.of(List.of(this), timeout);
  }

  @Override
  public @Nullable Reading reading() {
    Running<T> current = running;
    return current == null ? null : current.reading;
  }

  @Override
  public void wake() {
    Running<T> current = requireNonNull(running);
    current.loop.input(current.member::wake);
  }

  @Override
  public boolean isOver() {
    boolean over = terminated.isDone();
    if (over) {
      terminated().block();
    }
    return over;
  }

  @Override
  public boolean hasReached(Hlc timestamp) {
    Running<T> current = requireNonNull(running);
    AtomicBoolean reached = new AtomicBoolean();
    current.loop.input(() -> reached.set(current.member.hasReached(timestamp)));
    return reached.get();
  }

  @Override
  public BraidException behind(Duration waited) {
    WorkerStatus status = status();
    String late =
        "The group "
            + settings.name
            + " on "
            + settings.selection.describe()
            + " has not caught up after "
            + waited.toMillis()
            + " ms. ";
    return status.stuck().stream()
        .map(lease -> requireNonNull(lease.stuck()))
        .map(
            stuck ->
                new BraidException(
                    late + "Its handler is stuck on " + stuck.change() + ".", stuck.cause()))
        .findFirst()
        .orElseGet(
            () ->
                new BraidException(
                    late
                        + "Its worker is "
                        + status.state()
                        + " and has finished "
                        + status.events()
                        + " changes.",
                    status.problem()));
  }

  @Override
  public WorkerStatus status() {
    Throwable outage = storeCalls.outage() != null ? storeCalls.outage() : sourceCalls.outage();
    Running<T> current = running;
    if (current == null) {
      WorkerStatus.State state =
          refusal != null
              ? WorkerStatus.State.FAILED
              : ending.get() ? WorkerStatus.State.STOPPED : WorkerStatus.State.STARTING;
      return new WorkerStatus(
          id, state, List.of(), 0, 0, 0, Duration.ZERO, refusal != null ? refusal : outage);
    }
    synchronized (current.loop) {
      return current.member.status(Instant.now(), outage);
    }
  }

  @Override
  public Mono<Void> terminated() {
    return Mono.fromFuture(terminated, true);
  }
}
