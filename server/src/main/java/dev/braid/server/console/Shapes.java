package dev.braid.server.console;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Iterables;
import dev.braid.core.ChangeBatch;
import dev.braid.core.ChangeEvent;
import dev.braid.core.lineage.Partition;
import dev.braid.core.schema.TableName;
import dev.braid.core.schema.TableSchema;
import dev.braid.reactor.ChangeStream;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import reactor.core.scheduler.Schedulers;

/**
 * Which table each partition belongs to. A topology does not say, so it is learnt from the events
 * that tails read, and failing that from a stream's first few.
 */
final class Shapes {
  private static final int EVENTS_PER_BATCH = 32;
  private static final int PROBED_BATCHES = 8;
  private static final Duration PROBE_LIMIT = Duration.ofSeconds(10);

  private final Cache<String, TableSchema> byPartition =
      CacheBuilder.newBuilder().maximumSize(20_000).build();
  private final Cache<TableName, Boolean> probed =
      CacheBuilder.newBuilder().expireAfterWrite(Duration.ofMinutes(1)).build();

  void learn(ChangeBatch batch) {
    for (ChangeEvent event : Iterables.limit(batch, EVENTS_PER_BATCH)) {
      byPartition.put(event.partitionId(), event.schema());
    }
  }

  /** The table of some partitions, unless it is unknown or they prove to be of several. */
  @Nullable TableSchema of(List<Partition> partitions) {
    List<TableSchema> known =
        partitions.stream()
            .map(partition -> byPartition.getIfPresent(partition.id()))
            .filter(Objects::nonNull)
            .toList();
    return known.stream().map(TableSchema::table).distinct().count() == 1 ? known.get(0) : null;
  }

  /** Starts to read a few events, unless that was done lately. If it fails, bounds stay bytes. */
  void probe(TableName name, ChangeStream stream) {
    if (probed.asMap().putIfAbsent(name, true) == null) {
      stream
          .untilNow()
          .include()
          .batches()
          .subscribeOn(Schedulers.boundedElastic())
          .take(PROBED_BATCHES)
          .take(PROBE_LIMIT)
          .onErrorComplete()
          .subscribe(this::learn);
    }
  }
}
