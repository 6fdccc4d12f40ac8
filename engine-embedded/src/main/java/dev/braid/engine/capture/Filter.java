package dev.braid.engine.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.schema.Cells;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.time.Hlc;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.catalog.StreamOptions;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.Store;
import java.util.List;

/**
 * Says which events a change stream shows. For one that is compacted, {@link Family#DERIVED} has
 * the timestamp and lsn of the newest event that was counted for each key.
 */
final class Filter {
  private final Store store;
  private final Capture capture;

  Filter(Store store, Capture capture) {
    this.store = store;
    this.capture = capture;
  }

  boolean includes(PackedEvent event) {
    return capture.options().include().contains(event.operation());
  }

  /**
   * A read that ends at a timestamp misses no key for the sake of an event that it cannot reach.
   */
  boolean shows(PackedEvent event, Hlc upTo) {
    if (!includes(event)) {
      return false;
    }
    byte[] stored = capture.options().compacted() ? store.get(Family.DERIVED, keyOf(event)) : null;
    return stored == null
        || Layout.lsn(stored) <= event.lsn()
        || Layout.timestamp(stored) > upTo.value();
  }

  static byte[] placeOf(PackedEvent event) {
    return Bytes.concat(Longs.toByteArray(event.version()), Longs.toByteArray(event.lsn()));
  }

  /** A row that lacks a value in one of the stream's key columns is keyed by its primary key. */
  byte[] keyOf(PackedEvent event) {
    TableSchema schema = event.schema();
    ByteCursor row = requireNonNull(event.isDelete() ? event.beforeCells() : event.afterCells());
    int[] cells = Cells.offsets(row.array(), row.position(), schema.columns().size());
    List<Integer> places =
        Lists.transform(capture.options().key(), column -> StreamOptions.placeOf(column, schema));
    if (places.isEmpty()
        || places.stream()
            .anyMatch(place -> place < 0 || Cells.isNull(row.array(), cells[place]))) {
      places = Lists.transform(schema.keyColumns(), schema.columns()::indexOf);
    }
    Hasher hash = Hashing.sha256().newHasher().putString(schema.table().sql(), UTF_8);
    for (int place : places) {
      hash.putInt(schema.columns().get(place).id())
          .putBytes(row.array(), cells[place], cells[place + 1] - cells[place]);
    }
    return Layout.row(capture.id(), hash.hash().asBytes());
  }
}
