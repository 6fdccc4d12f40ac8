package dev.braid.engine.changelog;

import dev.braid.core.event.EventShape;
import dev.braid.engine.partition.Region;
import dev.braid.engine.storage.Entries;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.View;
import dev.braid.engine.table.Table;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Walks a log's blocks in one direction. It reads them in sequence for as long as that pays, and
 * asks the index once the blocks with nothing selected have cost as much as asking would.
 */
final class Blocks {
  /** The costs of visiting a block and of a seek in the index, as bytes read. */
  private static final int VISIT_COST = 512;

  private static final int SEEK_COST = 2048;

  final Table table;
  final Selection selection;

  private final View view;

  private final boolean reverse;
  private final Entries entries;
  private final long patience;
  private @Nullable Entries index;
  private byte[] lowest;
  private byte[] highest;
  private boolean started;
  private long wasted;
  private @Nullable EventShape shape;

  Blocks(View view, Table table, Selection selection, ChangeQuery query) {
    this.view = view;
    this.table = table;
    this.selection = selection;
    this.reverse = query.reverse();
    this.entries = ChangeLog.blocksAfter(view, table.id(), query.after(), query.upTo());
    this.patience = selection.size() == 0 ? Long.MAX_VALUE : (long) selection.size() * SEEK_COST;
    lowest = ChangeLog.keyAfter(table.id(), query.after());
    highest = Layout.block(table.id(), query.upTo().value(), Long.MAX_VALUE);
    if (query.minLsn() > 1) {
      lowest = firstReaching(query.minLsn());
    }
    if (query.maxLsn() < Long.MAX_VALUE) {
      highest = firstReaching(Math.max(0, query.maxLsn()));
    }
  }

  /**
   * The key of the first block that ends at or after an lsn. Lsns rise with timestamps, so
   * bisection finds it.
   */
  private byte[] firstReaching(long lsn) {
    long low = Layout.timestamp(lowest);
    long high = Layout.timestamp(highest);
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (entries.atOrAfter(Layout.block(table.id(), middle, lsn))
          && Layout.lsn(entries.key()) < lsn) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return entries.atOrAfter(Layout.block(table.id(), low, lsn)) ? entries.key() : highest;
  }

  /** Moves to the next block, and says whether there is one. */
  boolean advance() {
    boolean found;
    if (!started) {
      started = true;
      found = seek(reverse ? highest : lowest);
    } else {
      found = reverse ? entries.previous() : entries.next();
      if (found && wasted >= patience) {
        wasted = 0;
        byte[] listed = nearestListed(entries.key());
        found = listed != null && seek(listed);
      }
    }
    return found && !isAhead(entries.key(), reverse ? lowest : highest);
  }

  /** The last lsn of the block that it is at. */
  long lsn() {
    return Layout.lsn(entries.key());
  }

  Block block() {
    return new Block(entries);
  }

  EventShape shape(int version, Shapes shapes) {
    if (shape == null || shape.schema().version() != version) {
      shape = shapes.of(table, version);
    }
    return shape;
  }

  /** Says whether a block had anything selected. */
  void report(Block block, boolean useful) {
    wasted = useful ? 0 : wasted + VISIT_COST + block.bytes.length;
  }

  private boolean seek(byte[] key) {
    return reverse ? entries.atOrBefore(key) : entries.atOrAfter(key);
  }

  private boolean isAhead(byte[] key, byte[] other) {
    int order = Arrays.compareUnsigned(key, other);
    return reverse ? order < 0 : order > 0;
  }

  private byte @Nullable [] nearestListed(byte[] from) {
    byte[] nearest = null;
    for (int number : selection.numbers()) {
      Region region = table.regions().find(number);
      byte[] listed = region == null ? null : nextOf(region, from);
      if (listed != null && (nearest == null || isAhead(nearest, listed))) {
        nearest = listed;
      }
    }
    return nearest;
  }

  /** The first place, from a block onwards, at which a partition can have events. */
  private byte @Nullable [] nextOf(Region region, byte[] from) {
    byte[] birth = Layout.block(table.id(), region.start(), 0);
    byte[] death = Layout.block(table.id(), region.end(), 0);
    if (isAhead(from, reverse ? birth : death)) {
      return null;
    }
    if (region.isWholeTable()) {
      byte[] entry = reverse ? death : birth;
      return isAhead(entry, from) ? entry : from;
    }
    if (index == null) {
      index = view.entries(Family.INDEX, Layout.table(table.id()), Layout.table(table.id() + 1));
    }
    byte[] target = Layout.index(region.number(), from);
    boolean found = reverse ? index.atOrBefore(target) : index.atOrAfter(target);
    return found && Layout.indexedPartition(index.key()) == region.number()
        ? Layout.block(table.id(), Layout.timestamp(index.key()), Layout.lsn(index.key()))
        : null;
  }
}
