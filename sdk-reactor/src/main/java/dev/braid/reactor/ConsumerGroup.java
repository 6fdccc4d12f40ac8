package dev.braid.reactor;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import dev.braid.core.ChangeEvent;
import dev.braid.core.Position;
import dev.braid.core.Start;
import dev.braid.core.Transaction;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.group.GroupInfo;
import dev.braid.core.group.Groups;
import dev.braid.core.group.intake.Kind;
import dev.braid.core.group.intake.Policy;
import dev.braid.core.group.intake.Turn;
import dev.braid.core.reader.Positions;
import dev.braid.core.source.Feed;
import dev.braid.core.time.Hlc;
import io.micrometer.core.instrument.MeterRegistry;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;

/**
 * Processing whose progress is stored. Workers with the same group name, streams and store share
 * the partitions, wherever they run. This description is immutable: each setting gives a new one.
 *
 * <p>A handler returns a publisher, and its change is finished when that completes. Handlers are
 * called on Braid's threads and may block. One that fails or times out is tried again with backoff,
 * and its partition starts nothing new until it succeeds.
 */
public final class ConsumerGroup {
  private static final Duration LONGEST = Duration.ofDays(365);

  private final GroupSettings settings;

  ConsumerGroup(GroupSettings settings) {
    this.settings = settings;
  }

  /**
   * How many handlers a worker runs at once; 1 by default. A row's changes never overlap or
   * reorder. A partition's batches, and all transactions, go one at a time whatever this is.
   */
  public ConsumerGroup concurrency(int handlers) {
    checkArgument(handlers >= 1, "concurrency must be at least 1, not %s.", handlers);
    return with(next -> next.concurrency = handlers);
  }

  /** The most events that {@link #processBatches} gives at a time; 1,000 by default. */
  public ConsumerGroup maxBatchSize(int events) {
    checkArgument(events >= 1, "maxBatchSize must be at least 1, not %s.", events);
    return with(next -> next.maxBatchSize = events);
  }

  /** Where leases and checkpoints are kept; by default in the source's own database. */
  public ConsumerGroup checkpoints(CheckpointStore store) {
    return with(
        next -> {
          next.store = requireNonNull(store, "store");
          next.local = false;
        });
  }

  /**
   * Keeps the group in this object instead of a store, as a local cache needs: it shares its
   * changes with no namesake, writes nothing to the database and does not hold back retention.
   */
  public ConsumerGroup local() {
    return with(
        next -> {
          next.store = CheckpointStore.inMemory();
          next.local = true;
        });
  }

  /** The time within which a dead worker's partitions move; 10 seconds by default. */
  public ConsumerGroup lease(Duration time) {
    requireRange("lease", time, Duration.ofMillis(100));
    return with(next -> next.lease = time);
  }

  /**
   * How long a handler may take before it is cancelled, its thread interrupted, and the try counted
   * as failed; 5 minutes by default. The retry waits until that thread has returned.
   */
  public ConsumerGroup timeout(Duration time) {
    requireRange("timeout", time, Duration.ofMillis(1));
    return with(next -> next.timeout = time);
  }

  /**
   * Gives up on a change after this many retries, and then stops the worker before it or passes it
   * to {@link #deadLetter}. By default there is no limit.
   */
  public ConsumerGroup retry(int retries) {
    checkArgument(retries >= 0, "retry must be at least 0, not %s.", retries);
    return with(next -> next.retries = retries);
  }

  /**
   * The wait before the first retry, which doubles up to a cap; 100 ms and 30 seconds by default.
   */
  public ConsumerGroup backoff(Duration first, Duration cap) {
    requireRange("The first backoff", first, Duration.ofMillis(1));
    requireRange("The backoff's cap", cap, first);
    return with(
        next -> {
          next.firstBackoff = first;
          next.maxBackoff = cap;
        });
  }

  /**
   * Takes a change that has used up its {@link #retry retries}, with the last failure. A batch is
   * first tried one change at a time, and of a transaction it takes every change. The checkpoint
   * passes only when this has succeeded, and it is retried for as long as that takes.
   */
  public ConsumerGroup deadLetter(
      BiFunction<ChangeEvent, Throwable, ? extends Publisher<?>> handler) {
    return with(next -> next.deadLetter = requireNonNull(handler, "handler"));
  }

  /**
   * For {@link #processTransactions}: the position that you stored with your own data. It is
   * subscribed to at each takeover and overrules the group's checkpoint, unless it is empty.
   */
  public ConsumerGroup resumeFrom(Mono<Position> position) {
    return with(next -> next.resumeFrom = requireNonNull(position, "position"));
  }

  /** Where a worker's meters go; by default to Micrometer's global registry. */
  public ConsumerGroup meters(MeterRegistry registry) {
    return with(next -> next.meters = requireNonNull(registry, "registry"));
  }

  /** Handles one change at a time for each row. */
  public Processor process(Function<? super ChangeEvent, ? extends Publisher<?>> handler) {
    return processor(Kind.EVENTS, handler);
  }

  /** Handles a partition's changes in batches, in order. A batch is finished or retried whole. */
  public Processor processBatches(
      Function<? super List<ChangeEvent>, ? extends Publisher<?>> handler) {
    return processor(
        Kind.BATCHES, batch -> handler.apply(Collections.<ChangeEvent>unmodifiableList(batch)));
  }

  /** Handles whole transactions in commit order. One worker is active, and the others stand by. */
  public Processor processTransactions(
      Function<? super Transaction, ? extends Publisher<?>> handler) {
    return processor(Kind.TRANSACTIONS, handler);
  }

  /**
   * Gives one worker at a time a {@link Turn}, in which it reads the streams for itself and stores
   * what progress it likes. The others stand by. The handler has no time limit, and its failure
   * ends the worker.
   */
  public Processor processInTurns(Function<? super Turn, ? extends Publisher<?>> handler) {
    return with(next -> {
          next.timeout = LONGEST.multipliedBy(100);
          next.retries = 0;
          next.deadLetter = null;
        })
        .processor(Kind.TURNS, handler);
  }

  /** The group as it is stored, or empty if there is none. */
  public Mono<GroupInfo> info() {
    return onGroups((groups, feeds) -> Optional.ofNullable(groups.describe(settings.name)))
        .flatMap(Mono::justOrEmpty);
  }

  /**
   * Moves the group, or creates it there. Workers that are running finish what they have started,
   * and go on from the new place. An instant that is still to come is refused. Nothing happens
   * until the Mono is subscribed to.
   */
  public Mono<Void> seek(Start start) {
    return onGroups(
            (groups, feeds) -> {
              Position target = Positions.resolve(start, feeds, Hlc.MAX, () -> Duration.ZERO);
              groups.seek(settings.name, target);
              return target;
            })
        .then();
  }

  /**
   * Forgets the group, and says whether there was one. Workers that are running fail. Nothing
   * happens until the Mono is subscribed to.
   */
  public Mono<Boolean> drop() {
    return onGroups((groups, feeds) -> groups.drop(settings.name));
  }

  private interface GroupCall<R> {
    R call(Groups groups, List<Feed> feeds) throws SQLException;
  }

  private <R> Mono<R> onGroups(GroupCall<R> call) {
    return settings.client.once(
        () -> {
          List<Feed> feeds = settings.selection.open(settings.client.source());
          return call.call(settings.groups(feeds), feeds);
        });
  }

  private <T> Processor processor(
      Kind<T> kind, Function<? super T, ? extends Publisher<?>> handler) {
    checkState(
        settings.deadLetter == null || settings.retries != Policy.FOREVER,
        "deadLetter() would never be used, as retries have no limit. Add retry(n).");
    checkState(
        settings.resumeFrom == null || Kind.TRANSACTIONS.equals(kind),
        "resumeFrom() needs processTransactions(), as only a transaction has a position to store.");
    return new Processor(() -> new GroupWorker<>(settings, kind, handler));
  }

  private ConsumerGroup with(Consumer<GroupSettings> change) {
    GroupSettings next = settings.copy();
    change.accept(next);
    return new ConsumerGroup(next);
  }

  private static void requireRange(String name, Duration time, Duration least) {
    checkArgument(
        time.compareTo(least) >= 0 && time.compareTo(LONGEST) <= 0,
        "%s must be from %s to a year, not %s.",
        name,
        least,
        time);
  }
}
