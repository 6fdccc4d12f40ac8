package dev.braid.core.sql.phoenix;

import dev.braid.core.event.PackedEvent;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.sql.phoenix.table.KeyFilter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What this process remembers of the reads that led to a cursor. It saves queries and repeats, and
 * a read without it is still right.
 */
final class Trail {
  /** Keeps the first event quick. */
  private static final int FIRST_LIMIT = 250;

  /**
   * How many index rows a region server takes at a time. It reads a table row once for all of its
   * changes among them, so smaller queries cost more for each event, and larger ones no less.
   */
  private static final int SERVER_PAGE = 32 * 1024;

  final Delivered delivered;

  /** The LIMIT for the next page. */
  int limit = FIRST_LIMIT;

  /** The key of the last event that was read, by the head or by a rereading. */
  @Nullable List<@Nullable Object> key;

  /** Whether the last batch left more to read. */
  boolean behind;

  long auditedAt;
  int audits;

  /** The number of the last look for late events that was asked for and found no more. */
  int look;

  @Nullable TableSchema schema;

  /** Set if the last page had stragglers whose rows now belong to other partitions. */
  Stragglers.@Nullable Unconfirmed unconfirmed;

  Trail() {
    this(new Delivered());
  }

  private Trail(Delivered delivered) {
    this.delivered = delivered;
  }

  /** A read changes a copy, so that one that fails leaves no trace. */
  Trail copy() {
    Trail copy = new Trail(delivered);
    copy.limit = limit;
    copy.key = key;
    copy.behind = behind;
    copy.auditedAt = auditedAt;
    copy.audits = audits;
    copy.look = look;
    copy.schema = schema;
    copy.unconfirmed = unconfirmed;
    return copy;
  }

  /** Notes where a batch ended, and sizes the next to fill a page. */
  void follow(EventScanner.Batch batch, int maxBytes) {
    List<PackedEvent> events = batch.events();
    behind = !batch.exhausted();
    if (batch.exhausted()) {
      key = null;
      limit = EventScanner.UNLIMITED;
    } else {
      key = KeyFilter.keyOf(events.get(events.size() - 1));
      long fitting =
          (long) maxBytes * events.size() / events.stream().mapToLong(PackedEvent::weight).sum();
      // What a query prepares beyond a full page is thrown away, so leave room for larger events.
      limit = (int) Math.min(fitting * 3 / 4 + 1, SERVER_PAGE);
    }
  }
}
