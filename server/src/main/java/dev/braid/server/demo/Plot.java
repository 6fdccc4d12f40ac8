package dev.braid.server.demo;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Range;
import dev.braid.core.jdbc.Sql;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * What befalls the table of orders. It keeps splitting and merging, and once a minute the search
 * index chokes on an order, whose partition then splits under it.
 */
final class Plot {
  private static final int CYCLE = 60;
  private static final int CHOKES_AT = 6;
  private static final Set<Integer> SPLITS_UNDER_IT_AT = Set.of(16, 28);
  private static final int RECOVERS_AT = 48;
  private static final Set<Integer> RESHAPES_AT = Set.of(1, 4, 11, 21, 25, 34, 40, 51, 54, 57);

  private static final int CUT_STEP = 1000;
  private static final int USUAL_CUTS = 4;

  private final Sql sql;
  private final Trade trade;
  private final Consumers consumers;
  private final RandomGenerator random;

  /** The partitions' bounds, with both ends of the table. */
  private final NavigableSet<Integer> cuts = new TreeSet<>(Set.of(0, Trade.IDS));

  /** The keys that are held up, which only the plot's own splits touch. */
  private Predicate<Integer> held = key -> false;

  Plot(Sql sql, Trade trade, Consumers consumers, RandomGenerator random) {
    this.sql = sql;
    this.trade = trade;
    this.consumers = consumers;
    this.random = random;
  }

  void at(int second) throws SQLException {
    int moment = second % CYCLE;
    if (second == 0) {
      split(Range.closed(4000, 6000));
    } else if (moment == CHOKES_AT) {
      int from =
          Collections.max(
              cuts.headSet(Trade.IDS), Comparator.comparing(cut -> cuts.higher(cut) - cut));
      held = Range.closed(from, requireNonNull(cuts.higher(from)));
      consumers.chokeOn(from + 2);
      trade.advance(from + 2);
    } else if (SPLITS_UNDER_IT_AT.contains(moment)) {
      split(held);
    } else if (moment == RECOVERS_AT) {
      held = key -> false;
      consumers.recover();
    } else if (RESHAPES_AT.contains(moment)) {
      if (cuts.size() - 2 < USUAL_CUTS) {
        split(held.negate());
      } else {
        merge();
      }
    }
  }

  private void split(Predicate<Integer> where) throws SQLException {
    for (int cut : anyCut(where.and(each -> !cuts.contains(each)))) {
      sql.update("ALTER TABLE orders SPLIT AT (" + cut + ")");
      cuts.add(cut);
    }
  }

  private void merge() throws SQLException {
    for (int cut : anyCut(each -> cuts.contains(each) && !held.test(each))) {
      sql.update("ALTER TABLE orders MERGE (" + (cut - 1) + "), (" + cut + ")");
      cuts.remove(cut);
    }
  }

  /** One of the round ids that fit, or none. */
  private List<Integer> anyCut(Predicate<Integer> fits) {
    List<Integer> fitting =
        IntStream.range(1, Trade.IDS / CUT_STEP).mapToObj(i -> i * CUT_STEP).filter(fits).toList();
    return fitting.isEmpty() ? fitting : List.of(fitting.get(random.nextInt(fitting.size())));
  }
}
