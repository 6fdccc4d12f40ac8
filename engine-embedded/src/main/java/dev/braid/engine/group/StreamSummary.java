package dev.braid.engine.group;

import dev.braid.core.schema.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A change stream, a CDC object or the database's capture, at one moment.
 *
 * @param tables empty for every table
 * @param options as they were given
 * @param oldestLsn see {@link Consumption#oldestLsn}
 * @param dropped how many of its events retention and its limits have ever removed
 * @param heldBy those for whose sake it keeps events that are past their time
 * @param delivery null if it has none
 */
public record StreamSummary(
    TableName name,
    boolean isCdcObject,
    List<TableName> tables,
    Map<String, String> options,
    boolean paused,
    Instant created,
    long oldestLsn,
    long dropped,
    List<String> heldBy,
    @Nullable DeliverySummary delivery) {}
