package dev.braid.engine.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.schema.Cells;
import dev.braid.core.type.DataType;
import dev.braid.core.type.SqlType;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.error.Location;
import dev.braid.engine.expression.Aggregate;
import dev.braid.engine.expression.Evaluator;
import dev.braid.engine.expression.Scalar;
import dev.braid.engine.expression.Tuple;
import dev.braid.engine.names.GroupNames;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.value.Conversions;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a view's groups are stored. The key sorts as the group's values do. The value has those as
 * cells, and then the state of each aggregate.
 */
final class GroupFormat {
  private static final DataType BYTES = DataType.of(SqlType.VARBINARY_ENCODED);

  private final int view;
  private final List<DataType> types;
  private final Evaluator.Several keys;
  private final List<Aggregate> aggregates;
  private final ByteSink scratch = new ByteSink(128);

  GroupFormat(int view, GroupNames names, Location at) {
    this.view = view;
    types = names.keys().stream().map(Scalar::shownType).toList();
    keys = new Evaluator.Several(Scalar.evaluators(names.keys()));
    aggregates = names.aggregates();
    if (types.stream().anyMatch(DataType::array)
        || aggregates.stream().anyMatch(Aggregate::distinct)) {
      throw ErrorCode.NOT_SUPPORTED.at(
          at,
          "DISTINCT aggregates and grouping by an array are not supported in a streaming view. Add the value to GROUP BY, as text if it is an array.");
    }
  }

  int keyCount() {
    return types.size();
  }

  @Nullable Object[] keysOf(Tuple event) {
    return keys.evaluate(event);
  }

  /** What the stored keys of the groups with these leading values start with. */
  byte[] storedKey(@Nullable Object[] values) {
    scratch.truncate(0);
    scratch.putFixed(view, Layout.PREFIX);
    for (int i = 0; i < values.length; i++) {
      Object value = values[i] instanceof String text ? text.getBytes(UTF_8) : values[i];
      scratch.put(value == null ? 0 : 1);
      if (value != null) {
        (value instanceof byte[] ? BYTES : types.get(i)).writeKey(value, false, false, scratch);
      }
    }
    return scratch.toArray();
  }

  /** A value of a key's type that equals a given one if any does, or null. */
  @Nullable Object nearest(int key, Object value) {
    return Conversions.nearest(value, types.get(key));
  }

  Group start(@Nullable Object[] values) {
    return new Group(values);
  }

  Group read(byte[] stored) {
    ByteCursor in = new ByteCursor(stored, 0);
    Group group = new Group(types.stream().map(type -> Cells.read(type, in)).toArray());
    group.absorb(stored);
    return group;
  }

  /** One group, whose slots are its keys and then its aggregates. */
  final class Group implements Tuple {
    private final @Nullable Object[] values;
    private final Aggregate.Accumulator[] states = new Aggregate.Accumulator[aggregates.size()];

    private Group(@Nullable Object[] values) {
      this.values = values;
      Arrays.setAll(states, i -> aggregates.get(i).accumulators().get());
    }

    void add(Tuple event) {
      for (int i = 0; i < states.length; i++) {
        Object value = aggregates.get(i).argument().evaluate(event);
        if (value != null) {
          states[i].add(value);
        }
      }
    }

    /** Adds all that a stored group with the same keys has counted. */
    void absorb(byte[] stored) {
      ByteCursor in = new ByteCursor(stored, 0);
      types.forEach(type -> Cells.skip(in));
      for (Aggregate.Accumulator state : states) {
        state.absorb(in);
      }
    }

    byte[] toBytes() {
      scratch.truncate(0);
      for (int i = 0; i < values.length; i++) {
        Cells.write(types.get(i), values[i], scratch);
      }
      for (Aggregate.Accumulator state : states) {
        state.write(scratch);
      }
      return scratch.toArray();
    }

    @Override
    public @Nullable Object get(int slot) {
      return slot < values.length ? values[slot] : states[slot - values.length].result();
    }
  }
}
