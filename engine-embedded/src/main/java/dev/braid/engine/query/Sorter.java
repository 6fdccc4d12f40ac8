package dev.braid.engine.query;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.braid.engine.access.SortKey;
import dev.braid.engine.access.Tuples;
import dev.braid.engine.error.Cancellation;
import dev.braid.engine.expression.Evaluator;
import dev.braid.engine.expression.Tuple;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sorts rows that come sorted by some leading parts of the order, one run of ties at a time. It is
 * stable, and holds little more than the rows that can still be asked for.
 */
final class Sorter implements Tuples {
  private static final int LEAST_BATCH = 1024;

  private final Tuples source;
  private final List<SortKey> order;
  private final int sorted;
  private final Evaluator.Several held;
  private final Memory memory;
  private final Cancellation cancellation;
  private final List<@Nullable Object[]> run = new ArrayList<>();
  private long wanted;
  private int position;
  private @Nullable Object @Nullable [] ahead;
  private boolean drained;

  /**
   * @param columns what the sorted rows show, in their first slots
   * @param wanted how many rows will be read at most
   */
  Sorter(
      Tuples source,
      List<Evaluator> columns,
      List<SortKey> order,
      int sorted,
      long wanted,
      Memory memory,
      Cancellation cancellation) {
    this.source = source;
    this.order = order;
    this.sorted = sorted;
    this.wanted = wanted;
    this.memory = memory;
    this.cancellation = cancellation;
    this.held =
        new Evaluator.Several(
            ImmutableList.copyOf(
                Iterables.concat(columns, Lists.transform(order, SortKey::value))));
  }

  @Override
  public @Nullable Tuple next() {
    if (position == run.size()) {
      readRun();
    }
    wanted--;
    return position == run.size() ? null : Tuple.of(run.get(position++));
  }

  private void readRun() {
    keep(0);
    position = 0;
    @Nullable Object[] first = ahead == null ? read() : ahead;
    for (ahead = first;
        first != null && ahead != null && compare(first, ahead, 0, sorted) == 0;
        ahead = read()) {
      memory.hold(ahead);
      run.add(ahead);
      if (run.size() / 2 >= Math.max(wanted, LEAST_BATCH)) {
        sort();
      }
    }
    sort();
  }

  private @Nullable Object @Nullable [] read() {
    Tuple row = drained ? null : source.next();
    drained = row == null;
    return row == null ? null : held.evaluate(row);
  }

  private void sort() {
    run.sort((left, right) -> compare(left, right, sorted, order.size()));
    keep((int) Math.min(wanted, run.size()));
  }

  private void keep(int count) {
    List<@Nullable Object[]> rest = run.subList(count, run.size());
    rest.forEach(memory::release);
    rest.clear();
  }

  private int compare(@Nullable Object[] left, @Nullable Object[] right, int from, int to) {
    cancellation.check();
    int keys = left.length - order.size();
    for (int i = from; i < to; i++) {
      int result = order.get(i).compare(left[keys + i], right[keys + i]);
      if (result != 0) {
        return result;
      }
    }
    return 0;
  }

  @Override
  public void close() {
    source.close();
  }
}
