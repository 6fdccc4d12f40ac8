package dev.braid.benchmarks.soak;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Iterables;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import java.util.List;
import reactor.core.publisher.Mono;

/** The SDK's ways to read, each with a client of its own. They run until their JVM ends. */
final class Readers {
  private Readers() {}

  static List<Ledger> start(String url) {
    Ledger flux = Ledger.exactlyOnce("Flux");
    var unusedEvents = stream(url).events().subscribe(flux::enter, Soak::fail);

    Ledger transactions = Ledger.exactlyOnce("transactions");
    var unusedTransactions =
        stream(url)
            .transactions()
            .scan(
                (last, next) -> {
                  checkState(
                      last.timestamp().compareTo(next.timestamp()) < 0,
                      "Transactions are out of order.");
                  return next;
                })
            .subscribe(
                transaction -> {
                  checkState(
                      Iterables.size(transaction.changes()) == Workload.ROWS_A_COMMIT,
                      "A transaction is not whole.");
                  transaction.changes().forEach(transactions::enter);
                },
                Soak::fail);

    Ledger group = Ledger.atLeastOnce("group");
    for (int member = 0; member < 2; member++) {
      var unusedWorker =
          stream(url)
              .group("pair")
              .process(event -> Mono.fromRunnable(() -> group.enter(event)))
              .run()
              .subscribe(nothing -> {}, Soak::fail);
    }
    return List.of(flux, transactions, group);
  }

  private static ChangeStream stream(String url) {
    return Braid.connect(url).stream(Workload.STREAM);
  }
}
