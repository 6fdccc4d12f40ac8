package dev.braid.engine.view;

import static java.util.Objects.requireNonNull;

import dev.braid.core.time.Hlc;
import dev.braid.engine.expression.Tuple;
import dev.braid.engine.storage.Entries;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Keys;
import dev.braid.engine.storage.View;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A view's rows in the order of their groups, as of the moment when it was opened. */
public final class ViewScan implements AutoCloseable {
  private final View stored;
  private final ViewPlan plan;
  private final Hlc resolved;
  private final Entries groups;
  private boolean started;

  /** Takes over a view of the store that has all events up to a timestamp. */
  ViewScan(View stored, ViewPlan plan, List<Object> leadingKeys, Hlc resolved) {
    this.stored = stored;
    this.plan = plan;
    this.resolved = resolved;
    List<Object> known = new ArrayList<>();
    for (Object key : leadingKeys) {
      Object nearest = plan.groups.nearest(known.size(), key);
      if (nearest == null) {
        break;
      }
      known.add(nearest);
    }
    byte[] prefix = plan.groups.storedKey(known.toArray());
    groups = stored.entries(Family.DERIVED, prefix, requireNonNull(Keys.afterPrefix(prefix)));
  }

  /** The next row, or null after the last. With no GROUP BY there is one even before any event. */
  public @Nullable Tuple next() {
    Tuple row = null;
    while (row == null) {
      boolean first = !started;
      started = true;
      if (first ? groups.first() : groups.next()) {
        row = plan.row(plan.groups.read(groups.value()), resolved);
      } else {
        return first && plan.groups.keyCount() == 0
            ? plan.row(plan.groups.start(new Object[0]), resolved)
            : null;
      }
    }
    return row;
  }

  @Override
  public void close() {
    stored.close();
  }
}
