package dev.braid.benchmarks.path;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import dev.braid.benchmarks.measure.Report;
import dev.braid.benchmarks.workload.Order;
import dev.braid.benchmarks.workload.Orders;
import dev.braid.core.ChangeEvent;
import dev.braid.reactor.Braid;
import java.sql.SQLException;
import java.util.Map;

/** Reads far more than the heap holds. */
public final class SmallHeap {
  private static final int LONG_STREAM = Report.scaled(10_000_000);
  private static final int LARGE_TRANSACTION = Report.scaled(1_000_000);

  private SmallHeap() {}

  public static void longStream(String url) throws Exception {
    try (Orders orders = new Orders(url, "orders", true, 1);
        Braid braid = Braid.connect(url)) {
      orders.write(LONG_STREAM);
      Report.compare(
          "events/s",
          Map.of(
              "`events()`, 10 million with a 256 MB heap",
              CatchUp.rate(
                  orders, tally -> CatchUp.events(braid.stream(orders.stream).untilNow(), tally))));
    }
  }

  public static void writeLargeTransaction(String url) throws SQLException {
    try (Orders orders = new Orders(url, "orders", true, 1)) {
      for (int id = 0; id < LARGE_TRANSACTION; id++) {
        orders.add(id, id);
      }
      orders.commit();
    }
  }

  public static void readLargeTransaction(String url) throws Exception {
    try (Braid braid = Braid.connect(url)) {
      Report.compare(
          "events/s",
          Map.of(
              "a transaction of a million rows with a 128 MB heap",
              () ->
                  LARGE_TRANSACTION
                      / Report.seconds(
                          () -> {
                            long next = 0;
                            for (ChangeEvent change :
                                requireNonNull(
                                        braid.stream("orders_cdc")
                                            .untilNow()
                                            .transactions()
                                            .single()
                                            .block())
                                    .changes()) {
                              checkState(
                                  requireNonNull(change.after(Order.class)).stamp() == next++,
                                  "A row is out of place.");
                            }
                            checkState(next == LARGE_TRANSACTION, "Rows are missing.");
                          })));
    }
  }
}
