package dev.braid.engine.capture;

import dev.braid.core.lineage.Partition;
import dev.braid.engine.catalog.Coverage;
import dev.braid.engine.changelog.Selection;
import dev.braid.engine.table.Table;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Some partitions of a capture, or all. It can be kept and used for many reads. */
public final class Partitions {
  public static final Partitions ALL = new Partitions(null);

  private final @Nullable Set<String> ids;
  private final Map<Integer, Selection> byTable = new ConcurrentHashMap<>();

  /** Unknown ids select nothing, and null all. */
  public Partitions(@Nullable Set<String> ids) {
    this.ids = ids == null ? null : Set.copyOf(ids);
  }

  boolean contains(String id) {
    return ids == null || ids.contains(id);
  }

  /** Whether a capture lists each of them. */
  boolean areListedBy(Coverage coverage) {
    return ids == null
        || coverage.partitions().stream().map(Partition::id).filter(ids::contains).count()
            == ids.size();
  }

  Selection of(Table table) {
    Set<String> wanted = ids;
    return wanted == null
        ? Selection.ALL
        : byTable.computeIfAbsent(table.id(), id -> Selection.of(table, wanted));
  }
}
