package dev.braid.engine.changelog;

import dev.braid.core.time.Hlc;
import dev.braid.engine.catalog.Table;
import org.jspecify.annotations.Nullable;

/**
 * A stream at one moment.
 *
 * @param table with every split, merge and schema change up to {@code resolved}, and none after
 * @param lineage the timestamp of the last split or merge, or else of the table's creation
 * @param evicted null if no event was removed
 */
public record StreamState(Table table, Hlc resolved, Hlc lineage, @Nullable Eviction evicted) {}
