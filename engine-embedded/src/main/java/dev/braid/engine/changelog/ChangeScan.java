package dev.braid.engine.changelog;

import dev.braid.core.event.EventShape;
import dev.braid.core.event.PackedEvent;
import dev.braid.engine.catalog.Table;
import dev.braid.engine.partition.Regions;
import dev.braid.engine.storage.View;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Events in the order of (timestamp, lsn), which inside a commit is key order. */
public final class ChangeScan implements AutoCloseable {
  /** What a scan that has something to read works with. */
  record Source(
      View view,
      Table table,
      Blocks blocks,
      Selection selection,
      ChangeQuery query,
      IntFunction<EventShape> shapes) {}

  private final StreamState state;
  private final @Nullable Source source;
  private final List<PackedEvent> events = new ArrayList<>();
  private int position;
  private boolean ended;
  private @Nullable EventShape shape;

  ChangeScan(StreamState state, @Nullable Source source) {
    this.state = state;
    this.source = source;
  }

  /** The stream when the scan began. No event is after its resolved timestamp. */
  public StreamState state() {
    return state;
  }

  /** The next event, or null after the last. */
  public @Nullable PackedEvent next() {
    while (position == events.size()) {
      Block block = source == null || ended ? null : source.blocks().next();
      if (source == null || block == null) {
        ended = true;
        close();
        return null;
      }
      unpack(block, source);
    }
    return events.get(position++);
  }

  private void unpack(Block block, Source from) {
    events.clear();
    position = 0;
    if (shape == null || shape.schema().version() != block.version) {
      shape = from.shapes().apply(block.version);
    }
    ChangeQuery query = from.query();
    Regions regions = from.table().regions();
    int selected = 0;
    while (block.next()) {
      if (from.selection().contains(block.partition)) {
        selected++;
        if (block.lsn >= query.minLsn()
            && block.lsn <= query.maxLsn()
            && !query.after().covers(block.timestamp, block.lsn)) {
          events.add(
              new PackedEvent(
                  shape,
                  regions.get(block.partition).id(),
                  block.timestamp,
                  block.lsn,
                  block.bytes,
                  block.body,
                  block.bodyLength));
        }
      }
    }
    // Whoever keeps a few events must not keep a whole block with them.
    if (selected * 2 < block.count) {
      events.replaceAll(PackedEvent::detach);
    }
    if (query.reverse()) {
      Collections.reverse(events);
    }
    from.blocks().report(block, selected > 0);
  }

  @Override
  public void close() {
    if (source != null) {
      source.view().close();
    }
  }
}
