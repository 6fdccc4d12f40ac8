package dev.braid.reactor;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.braid.core.BraidException;
import dev.braid.core.ChangeBatch;
import dev.braid.core.ChangeEvent;
import dev.braid.core.ChangesExpiredException;
import dev.braid.core.Position;
import dev.braid.core.Scope;
import dev.braid.core.Start;
import dev.braid.core.StreamReplacedException;
import dev.braid.core.Transaction;
import dev.braid.core.UnknownStreamException;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.event.RecordBinder;
import dev.braid.core.group.GroupInfo;
import dev.braid.core.group.Groups;
import dev.braid.core.lineage.Topology;
import dev.braid.core.schema.TableName;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.source.Feed;
import dev.braid.core.time.Hlc;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * A description of what to read. It is immutable: each setting gives a new one.
 *
 * <p>Its Fluxes are cold and store nothing. Each subscriber has a reader of its own, which reads a
 * few megabytes ahead at most, rides out outages of the source, and stops when it cancels. Signals
 * come on Braid's threads, where blocking delays only that subscriber. Nothing here blocks an event
 * loop. On other threads, subscribing to a stream that starts or ends "now" returns once that
 * moment has been fixed.
 *
 * <p>A Flux fails only with a {@link BraidException}, such as {@link UnknownStreamException},
 * {@link ChangesExpiredException} or {@link StreamReplacedException}.
 */
public final class ChangeStream {
  private static final Duration TOPOLOGY_POLL = Duration.ofMillis(250);

  private final Client client;
  private final Selection selection;

  ChangeStream(Client client, Selection selection) {
    this.client = client;
    this.selection = selection;
  }

  /** Where to begin; {@link Start#earliest} by default. A group heeds it only when it is new. */
  public ChangeStream from(Start start) {
    return with(
        new Selection(
            selection.names(),
            requireNonNull(start, "start"),
            selection.scopes(),
            selection.until(),
            selection.onGap()));
  }

  /** What {@link #from} was given, if it was called. */
  public Optional<Start> start() {
    return Optional.ofNullable(selection.start());
  }

  /**
   * Ends after the changes of an instant's millisecond, and waits for it if it is still to come.
   * With {@link Start#snapshot} and an instant in the past, the engine gives the rows as they were
   * then.
   */
  public ChangeStream until(Instant end) {
    return until(Comparators.max(end, Instant.EPOCH), selection);
  }

  /** Ends after the changes that were committed before the subscription. */
  public ChangeStream untilNow() {
    return until(Selection.NOW, selection);
  }

  private ChangeStream until(Instant end, Selection from) {
    return with(new Selection(from.names(), from.start(), from.scopes(), end, from.onGap()));
  }

  /** The images that events carry. By default they carry all three, whatever the CDC's INCLUDE. */
  public ChangeStream include(Scope... scopes) {
    return include(List.of(scopes));
  }

  /** See {@link #include(Scope...)}. */
  public ChangeStream include(Collection<Scope> scopes) {
    return with(
        new Selection(
            selection.names(),
            selection.start(),
            Set.copyOf(scopes),
            selection.until(),
            selection.onGap()));
  }

  /**
   * Goes on from the oldest retained change when unread ones have expired, and tells the listener
   * what was missed. Without this, a gap is an error.
   */
  public ChangeStream skipExpired(Consumer<ChangesExpiredException> listener) {
    return with(
        new Selection(
            selection.names(),
            selection.start(),
            selection.scopes(),
            selection.until(),
            requireNonNull(listener, "listener")));
  }

  /** Every change: each row's in commit order, and each partition's before its children's. */
  public Flux<ChangeEvent> events() {
    return flux(View.EVENTS);
  }

  /**
   * The same changes in batches, each with a position to resume from. An idle stream gives an empty
   * batch about every ten seconds, so that a stored position does not grow old.
   */
  public Flux<ChangeBatch> batches() {
    return flux(View.BATCHES);
  }

  /** The same changes in timestamp order across partitions and tables, but for late ones. */
  public Flux<ChangeEvent> ordered() {
    return flux(View.ORDERED);
  }

  /** Whole transactions in commit order, across partitions and tables. Phoenix refuses this. */
  public Flux<Transaction> transactions() {
    return flux(View.TRANSACTIONS);
  }

  /**
   * What {@link #transactions} is assembled from: {@link #batches} that begin with a whole commit,
   * and an empty one for each move of the resolved timestamp, about once a second when idle.
   * Phoenix refuses this.
   */
  public Flux<ChangeBatch> commitBatches() {
    return flux(View.COMMITS);
  }

  /**
   * The frontier as it rises: each value promises that no change at or before it is still to come.
   */
  public Flux<Hlc> resolved() {
    return flux(View.RESOLVED).distinctUntilChanged();
  }

  /**
   * The partitions now, and again after each split or merge, for a stream of one CDC object. With
   * an end set, it gives just the first.
   */
  public Flux<Topology> topology() {
    if (selection.names().size() > 1) {
      return Flux.error(
          new BraidException(
              "A topology belongs to one table. Ask each of "
                  + selection.describe()
                  + " for its own."));
    }
    Flux<Topology> polled =
        Flux.defer(
            () -> {
              Calls calls = new Calls("stream " + selection.describe(), Calls.SOURCE_TIME_LIMIT);
              return calls
                  .open(() -> selection.open(client.source()).get(0))
                  .flatMapMany(
                      feed ->
                          calls
                              .call(
                                  () -> {
                                    client.source();
                                    return feed.topology();
                                  })
                              .repeatWhen(rounds -> rounds.delayElements(TOPOLOGY_POLL)));
            });
    return selection.until() == null ? polled.distinctUntilChanged() : polled.take(1);
  }

  /**
   * The position at which a subscription would begin now. Reading {@link Start#after after} it
   * gives the same changes at any later time. It waits out an outage of the source.
   */
  public Mono<Position> position() {
    return open(
        () -> selection.resolveStart(selection.open(client.source()), false, () -> Duration.ZERO));
  }

  /** The tables that these streams show now, with or without changes. It waits out an outage. */
  public Flux<TableName> tables() {
    return open(() -> {
          List<TableName> tables = new ArrayList<>();
          for (Feed feed : selection.open(client.source())) {
            tables.addAll(feed.tables());
          }
          return tables;
        })
        .flatMapIterable(tables -> tables);
  }

  /**
   * Every version that the streams' tables have had, oldest first, also from before the streams and
   * of tables with no events. It waits out an outage of the source. Phoenix refuses this.
   */
  public Mono<List<TableSchema>> schemas() {
    return open(
        () -> {
          List<TableSchema> all = new ArrayList<>();
          for (Feed feed : selection.open(client.source())) {
            all.addAll(feed.schemas());
          }
          return all.stream().sorted(Comparator.comparing(TableSchema::since)).toList();
        });
  }

  /**
   * Checks a record against the streams' tables, before any event is bound to it. It fails with an
   * {@link IllegalArgumentException} if the record fits none of them, and completes if there are
   * none yet. It asks the source once.
   */
  public Mono<Void> requireFit(Class<? extends Record> type) {
    return client
        .once(
            () -> {
              List<TableSchema> known = new ArrayList<>();
              for (Feed feed : selection.open(client.source())) {
                known.addAll(feed.knownSchemas());
              }
              RecordBinder.requireFit(type, known);
              return known;
            })
        .then();
  }

  /**
   * Whether it can give {@link #transactions}. If so, reading it again also gives the same events
   * in the same order.
   */
  public Mono<Boolean> hasTransactions() {
    return client.once(
        () ->
            selection.open(client.source()).stream()
                .allMatch(feed -> feed.isCommitOrdered() && feed.hasWholeCommits()));
  }

  /** The consumer group of this name on these streams. Names are case-sensitive. */
  public ConsumerGroup group(String name) {
    return new ConsumerGroup(new GroupSettings(client, selection, name));
  }

  /** The groups on these streams whose checkpoints are in the source's own database. */
  public Flux<GroupInfo> groups() {
    return Flux.defer(() -> groups(client.source().checkpoints()));
  }

  /** The groups on these streams whose checkpoints are in a store. */
  public Flux<GroupInfo> groups(CheckpointStore store) {
    return client
        .once(() -> new Groups(store, selection.open(client.source()), client.random()).list())
        .flatMapIterable(groups -> groups);
  }

  private <R> Mono<R> open(Callable<R> call) {
    return Mono.defer(
        () -> new Calls("stream " + selection.describe(), Calls.SOURCE_TIME_LIMIT).open(call));
  }

  private ChangeStream with(Selection next) {
    return new ChangeStream(client, next);
  }

  private <T> Flux<T> flux(View<T> view) {
    return new StreamFlux<>(client, selection, view);
  }
}
