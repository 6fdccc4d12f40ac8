package dev.braid.reactor;

import static com.google.common.base.Preconditions.checkArgument;

import dev.braid.core.ChangeEvent;
import dev.braid.core.Position;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.group.Groups;
import dev.braid.core.group.intake.Policy;
import dev.braid.core.source.Feed;
import dev.braid.core.time.Backoff;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Metrics;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;

/**
 * What a {@link ConsumerGroup} has been told. It is changed only between its copying and its use.
 */
final class GroupSettings {
  private static final int MAX_NAME_LENGTH = 200;

  final Client client;
  final Selection selection;
  final String name;
  boolean local;
  int concurrency = 1;
  int maxBatchSize = 1_000;
  int retries = Policy.FOREVER;
  Duration lease = Duration.ofSeconds(10);
  Duration timeout = Duration.ofMinutes(5);
  Duration firstBackoff = Backoff.DEFAULT.first();
  Duration maxBackoff = Backoff.DEFAULT.cap();
  MeterRegistry meters = Metrics.globalRegistry;
  @Nullable CheckpointStore store;
  @Nullable BiFunction<ChangeEvent, Throwable, ? extends Publisher<?>> deadLetter;
  @Nullable Mono<Position> resumeFrom;

  GroupSettings(Client client, Selection selection, String name) {
    checkArgument(
        !name.isBlank()
            && name.length() <= MAX_NAME_LENGTH
            && name.chars().noneMatch(Character::isISOControl),
        "A group's name has 1 to %s characters, is not blank and has no control characters.",
        MAX_NAME_LENGTH);
    this.client = client;
    this.selection = selection;
    this.name = name;
  }

  GroupSettings copy() {
    GroupSettings copy = new GroupSettings(client, selection, name);
    copy.local = local;
    copy.concurrency = concurrency;
    copy.maxBatchSize = maxBatchSize;
    copy.retries = retries;
    copy.lease = lease;
    copy.timeout = timeout;
    copy.firstBackoff = firstBackoff;
    copy.maxBackoff = maxBackoff;
    copy.meters = meters;
    copy.store = store;
    copy.deadLetter = deadLetter;
    copy.resumeFrom = resumeFrom;
    return copy;
  }

  Policy policy() {
    Mono<Position> resume = resumeFrom;
    return new Policy(
        concurrency,
        maxBatchSize,
        lease,
        timeout,
        retries,
        firstBackoff,
        maxBackoff,
        deadLetter != null,
        resume == null ? Optional::empty : resume::blockOptional);
  }

  CheckpointStore store() {
    return store != null ? store : client.source().checkpoints();
  }

  Groups groups(List<Feed> feeds) {
    return new Groups(store(), feeds, client.random(), !local);
  }
}
