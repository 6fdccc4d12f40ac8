package dev.braid.core;

import dev.braid.core.schema.TableSchema;
import dev.braid.core.time.Hlc;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Events that were read together, and the position after them.
 *
 * @param events of one table, in order; empty in a batch that only moves the position on
 * @param schemaChanges the versions of the table that took effect in this stretch. Each stands
 *     among the events at its {@link TableSchema#since} timestamp. In a change stream, a table that
 *     is created brings its version 1, and one that is dropped a version that {@link
 *     TableSchema#isDropped says so}.
 * @param resolved no event at or before this is still to come, late ones apart
 * @param position resumes just after this batch
 * @param positions gives the position that resumes just after the event with an index
 */
public record ChangeBatch(
    List<ChangeEvent> events,
    List<TableSchema> schemaChanges,
    Hlc resolved,
    Position position,
    IntFunction<Position> positions)
    implements Iterable<ChangeEvent> {
  public int size() {
    return events.size();
  }

  @Override
  public Iterator<ChangeEvent> iterator() {
    return events.iterator();
  }

  @Override
  public String toString() {
    return size() + " events, resolved to " + resolved;
  }
}
