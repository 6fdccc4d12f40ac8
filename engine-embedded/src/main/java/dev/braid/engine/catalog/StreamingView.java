package dev.braid.engine.catalog;

import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableName;
import dev.braid.core.time.Hlc;
import java.util.List;

/**
 * A materialized view of a capture's events.
 *
 * @param sql its query
 * @param created the tables' columns of this moment are the ones that it reads
 * @param inputs the columns that it reads, with the types that they had then
 */
public record StreamingView(
    int id, TableName name, TableName stream, String sql, Hlc created, List<Column> inputs) {}
