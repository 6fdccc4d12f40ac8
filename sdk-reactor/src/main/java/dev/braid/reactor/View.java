package dev.braid.reactor;

import dev.braid.core.ChangeBatch;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Position;
import dev.braid.core.Transaction;
import dev.braid.core.time.Hlc;
import dev.braid.core.transaction.Assembler;
import java.util.List;
import java.util.function.Function;

/**
 * What a subscriber makes of the reader's batches.
 *
 * @param ordered whether it needs every move of the resolved timestamp
 * @param items makes one subscription's function, given its start
 */
record View<T>(
    boolean ordered,
    boolean wholeTransactions,
    Function<Position, Function<ChangeBatch, Iterable<? extends T>>> items) {
  static final View<ChangeEvent> EVENTS = new View<>(false, false, start -> ChangeBatch::events);

  static final View<ChangeBatch> BATCHES = new View<>(false, false, start -> List::of);

  static final View<ChangeBatch> COMMITS = new View<>(true, true, start -> List::of);
  static final View<Hlc> RESOLVED =
      new View<>(true, false, start -> batch -> List.of(batch.resolved()));

  static final View<ChangeEvent> ORDERED = new View<>(true, false, start -> new Assembler()::order);

  static final View<Transaction> TRANSACTIONS =
      new View<>(
          true,
          true,
          start -> {
            Assembler assembler = new Assembler();
            return batch -> assembler.transactions(batch, start);
          });
}
