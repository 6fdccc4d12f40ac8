package dev.braid.benchmarks.wide;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Row;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Holds the rows that were read to a load: their number, a sum of their hashes, and the order of
 * some thousand keys. Only a thorough digest hashes all of a text. Its size is fixed.
 */
final class Digest {
  private final Load load;
  private final boolean thorough;
  private final long[] stamps = new long[4_096];
  private long rows;
  private long hashes;

  Digest(Load load, boolean thorough) {
    this.load = load;
    this.thorough = thorough;
  }

  /** Takes the row after the change, or before a delete. */
  void add(ChangeEvent event) {
    Row row = requireNonNull(event.isDelete() ? event.before() : event.after());
    add(Lists.transform(load.layout().names, name -> requireNonNull(row.get(name))));
  }

  void add(JsonNode row) {
    add(
        row.valueStream()
            .map(value -> value.isNumber() ? value.numberValue() : value.asString())
            .toList());
  }

  void add(List<? extends @Nullable Object> values) {
    long hash = 0;
    Object last = null;
    for (Object value : values) {
      hash =
          hash * 31
              + (value instanceof String text
                  ? hash(text)
                  : Math.round(((Number) requireNonNull(value)).doubleValue() * 100));
      last = value;
    }
    long stamp = ((Number) requireNonNull(last)).longValue();
    int slot = (int) (stamp % load.keys());
    if (slot < stamps.length) {
      checkState(stamps[slot] <= stamp, "A change came before an older one of its row.");
      stamps[slot] = stamp;
    }
    rows++;
    hashes += hash ^ (hash >>> 29);
  }

  private int hash(String text) {
    return thorough ? text.hashCode() : text.length() + text.charAt(text.length() - 1);
  }

  /** It has had each write from a stamp on, once. */
  void requireFrom(int stamp) {
    Digest written = new Digest(load, thorough);
    LongStream.range(stamp, load.events()).forEach(next -> written.add(load.row(next)));
    checkState(
        rows == written.rows && hashes == written.hashes,
        "Read %s rows that differ from the %s written.",
        rows,
        written.rows);
  }
}
