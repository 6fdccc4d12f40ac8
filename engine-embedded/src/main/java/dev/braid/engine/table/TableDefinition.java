package dev.braid.engine.table;

import dev.braid.core.schema.TableName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table that is to be made.
 *
 * @param properties see {@link TableProperties}
 * @param splitPoints for each first boundary, the values of the leading key columns
 */
public record TableDefinition(
    TableName name,
    List<ColumnDefinition> columns,
    Map<String, String> properties,
    List<List<@Nullable Object>> splitPoints) {}
