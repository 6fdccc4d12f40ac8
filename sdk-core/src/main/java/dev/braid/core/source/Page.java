package dev.braid.core.source;

import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.schema.TableSchema;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a {@link Read}. It may be empty and still not be the last.
 *
 * @param events in timestamp order, but for late ones
 * @param cursors gives the cursor just after the event with an index; null if that is the event's
 *     own timestamp and lsn
 * @param next where the next read starts: never before this one's start, nor past its {@code upTo}.
 *     Once the read has caught up it stands at the resolved timestamp, so that it moves on an idle
 *     partition too. After a drained cursor it is drained too, however old the reader's topology
 *     is.
 * @param caughtUp whether another read would find nothing more just now
 * @param schemaChanges the versions that took effect between the two cursors
 * @param lineage rises with each split or merge; 0 if not known
 */
public record Page(
    List<PackedEvent> events,
    @Nullable IntFunction<Cursor> cursors,
    Cursor next,
    boolean caughtUp,
    List<TableSchema> schemaChanges,
    long lineage) {}
