package dev.braid.server.console;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import dev.braid.core.lineage.Partition;
import dev.braid.core.lineage.Topology;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableSchema;
import dev.braid.reactor.ChangeStream;
import dev.braid.server.text.KeyBounds;
import dev.braid.server.text.Printable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** Makes the lineages that pages draw, once for each survey. */
final class Lineages {
  private static final int MAX_BOUND_CHARS = 120;

  private final Shapes shapes;
  private final Cache<Survey.StreamReport, Lineage> made =
      CacheBuilder.newBuilder().weakKeys().build();

  Lineages(Shapes shapes) {
    this.shapes = shapes;
  }

  Lineage of(Survey.StreamReport stream, ChangeStream changes) {
    Lineage lineage = made.asMap().computeIfAbsent(stream, unused -> make(stream.topology()));
    if (lineage.lanes().stream().anyMatch(lane -> lane.table() == null)) {
      shapes.probe(stream.name(), changes);
    }
    return lineage;
  }

  private Lineage make(Topology topology) {
    List<Lineage.Lane> lanes = Lanes.of(topology).stream().map(this::lane).toList();
    return new Lineage(
        Hashing.farmHashFingerprint64()
            .hashBytes(JsonMapper.shared().writeValueAsBytes(lanes))
            .toString(),
        lanes);
  }

  private Lineage.Lane lane(List<Partition> partitions) {
    List<String> cuts =
        partitions.stream()
            .flatMap(partition -> Stream.of(partition.startKey(), partition.endKey()))
            .filter(key -> !key.isEmpty())
            .distinct()
            .sorted()
            .toList();
    TableSchema table = shapes.of(partitions);
    List<Column> key = table == null ? List.of() : table.keyColumns();
    KeyBounds spelling = new KeyBounds(key, cuts);
    List<String> bounds = new ArrayList<>(List.of("start"));
    cuts.forEach(cut -> bounds.add(Printable.abridge(spelling.of(cut), MAX_BOUND_CHARS)));
    bounds.add("end");
    return new Lineage.Lane(
        table == null ? null : table.table().toString(),
        Lists.transform(key, Column::label),
        bounds,
        partitions.stream().map(partition -> band(partition, cuts)).toList());
  }

  private static Lineage.Band band(Partition partition, List<String> cuts) {
    Instant end = partition.end();
    return new Lineage.Band(
        partition.id(),
        partition.parents(),
        partition.start().toEpochMilli(),
        end == null ? null : end.toEpochMilli(),
        partition.startKey().isEmpty()
            ? 0
            : 1 + Collections.binarySearch(cuts, partition.startKey()),
        1
            + (partition.endKey().isEmpty()
                ? cuts.size()
                : Collections.binarySearch(cuts, partition.endKey())));
  }
}
