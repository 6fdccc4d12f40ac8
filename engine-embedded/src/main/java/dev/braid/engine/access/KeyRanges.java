package dev.braid.engine.access;

import dev.braid.core.type.DataType;
import dev.braid.engine.table.KeyFormat.Bound;
import dev.braid.engine.table.KeyRange;
import dev.braid.engine.table.Table;
import dev.braid.engine.value.Typing;
import dev.braid.engine.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The ranges of a table's keys that cover a {@link Restriction}. */
final class KeyRanges {
  private final Table table;
  private final List<Integer> keySlots;
  private final List<KeyRange> ranges = new ArrayList<>();
  private boolean wholeKeys = true;

  KeyRanges(Table table, List<Integer> keySlots, Restriction restriction) {
    this.table = table;
    this.keySlots = keySlots;
    List<KeyRange> found = new ArrayList<>();
    for (Map<Integer, Interval> box : restriction.boxes()) {
      found.add(covering(box));
    }
    found.removeIf(KeyRange::isEmpty);
    found.sort((a, b) -> Arrays.compareUnsigned(a.from(), b.from()));
    found.forEach(this::append);
  }

  /** In key order, with no overlap. */
  List<KeyRange> list() {
    return ranges;
  }

  /** Whether each range is one key. */
  boolean areWholeKeys() {
    return wholeKeys;
  }

  boolean isEverything() {
    return ranges.size() == 1 && ranges.get(0).from().length == 0 && ranges.get(0).to() == null;
  }

  private void append(KeyRange next) {
    KeyRange last = ranges.isEmpty() ? KeyRange.NONE : ranges.get(ranges.size() - 1);
    byte[] end = next.to();
    if (!last.contains(next.from())) {
      ranges.add(next);
    } else if (end == null || !last.contains(end)) {
      ranges.set(ranges.size() - 1, new KeyRange(last.from(), end));
    }
  }

  private KeyRange covering(Map<Integer, Interval> box) {
    List<@Nullable Object> leading = new ArrayList<>();
    for (int slot : keySlots) {
      DataType type = table.schema().columns().get(slot).type();
      Interval interval = box.get(slot);
      if (interval == null || !interval.isPoint() || isFloatingZero(interval.low(), type)) {
        wholeKeys = false;
        return interval == null
            ? table.keys().startingWith(leading)
            : table
                .keys()
                .between(
                    leading, edge(interval.low(), type, -0.0), edge(interval.high(), type, 0.0));
      }
      Bound value = Interval.fitted(interval.low(), type);
      if (value == null
          ? interval.point() != null || type.hasFixedKey()
          : Values.compare(value.value(), interval.point()) != 0) {
        return KeyRange.NONE;
      }
      leading.add(value == null ? null : value.value());
    }
    return table.keys().startingWith(leading);
  }

  /** The two zeros are equal and have different keys, so a bound at zero takes in both. */
  private static @Nullable Bound edge(@Nullable Bound bound, DataType type, double outerZero) {
    return isFloatingZero(bound, type) ? new Bound(outerZero, true) : Interval.fitted(bound, type);
  }

  private static boolean isFloatingZero(@Nullable Bound bound, DataType type) {
    Bound fitted = Typing.isFloating(type) ? Interval.fitted(bound, type) : null;
    return fitted != null && Values.compare(fitted.value(), 0) == 0;
  }
}
