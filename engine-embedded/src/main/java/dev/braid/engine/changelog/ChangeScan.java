package dev.braid.engine.changelog;

import dev.braid.core.event.EventShape;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.time.Hlc;
import dev.braid.engine.partition.Regions;
import dev.braid.engine.storage.View;
import dev.braid.engine.table.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The events of some logs in the order of (timestamp, lsn), which inside a commit is by table and
 * key. A block's lsns are consecutive, so the logs are merged a block at a time.
 */
public final class ChangeScan implements AutoCloseable {
  private final ChangeQuery query;
  private final Shapes shapes;
  private final Queue<Blocks> fronts;
  private final List<PackedEvent> events = new ArrayList<>();
  private @Nullable View view;
  private @Nullable Predicate<PackedEvent> shown;
  private int position;

  /** It is empty until it is given logs to {@link #read}. The query's partitions are not used. */
  public ChangeScan(ChangeQuery query, Shapes shapes) {
    this.query = query;
    this.shapes = shapes;
    Comparator<Blocks> order = Comparator.comparingLong(Blocks::lsn);
    fronts = new PriorityQueue<>(query.reverse() ? order.reversed() : order);
  }

  /**
   * Takes over a view, and reads some partitions of some tables in it.
   *
   * @param tables as of the query's end or later
   * @param filter null to show every event
   */
  public void read(
      View taken,
      List<Table> tables,
      Function<Table, Selection> selections,
      @Nullable Predicate<PackedEvent> filter) {
    view = taken;
    shown = filter;
    for (Table table : tables) {
      Selection selection = selections.apply(table);
      ChangeQuery bounded =
          query.within(Cursor.after(new Hlc(selection.start)), new Hlc(selection.end));
      if (!bounded.isEmpty()) {
        offer(new Blocks(taken, table, selection, bounded));
      }
    }
  }

  private void offer(Blocks blocks) {
    if (blocks.advance()) {
      fronts.add(blocks);
    }
  }

  /** The event that {@link #next} will give. */
  public @Nullable PackedEvent peek() {
    while (position == events.size()) {
      Blocks front = fronts.poll();
      if (front == null) {
        close();
        return null;
      }
      unpack(front);
      offer(front);
    }
    return events.get(position);
  }

  /** The next event, or null after the last. */
  public @Nullable PackedEvent next() {
    PackedEvent event = peek();
    position += event == null ? 0 : 1;
    return event;
  }

  private void unpack(Blocks from) {
    events.clear();
    position = 0;
    Block block = from.block();
    EventShape shape = from.shape(block.version, shapes);
    Regions regions = from.table.regions();
    boolean selected = false;
    while (block.next()) {
      if (from.selection.contains(block.partition)) {
        selected = true;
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
    if (shown != null) {
      events.removeIf(shown.negate());
    }
    // Whoever keeps a few events must not keep a whole block with them.
    if (events.size() * 2 < block.count) {
      events.replaceAll(PackedEvent::detach);
    }
    if (query.reverse()) {
      Collections.reverse(events);
    }
    from.report(block, selected);
  }

  @Override
  public void close() {
    if (view != null) {
      view.close();
    }
  }
}
