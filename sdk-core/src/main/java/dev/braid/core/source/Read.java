package dev.braid.core.source;

import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.time.Hlc;
import java.util.Map;

/**
 * A request for the events after a cursor.
 *
 * <p>For {@link Partition#SNAPSHOT} it asks for the rows as of the cursor's timestamp, from where
 * the cursor's state says, or from the first if it is empty. They come as inserts with that
 * timestamp, and the last page's cursor is ended.
 *
 * @param partitions by id. A partition is closed here only if it was before this read began. The
 *     same map is passed for as long as the set is unchanged.
 * @param upTo no event with a later timestamp is wanted
 * @param maxBytes the page is to end once its events weigh this much; one event always fits
 */
public record Read(Map<String, Partition> partitions, Cursor after, Hlc upTo, int maxBytes) {
  public boolean isSnapshot() {
    return partitions.containsKey(Partition.SNAPSHOT);
  }

  public boolean isWholeStream() {
    return partitions.containsKey(Partition.ALL);
  }
}
