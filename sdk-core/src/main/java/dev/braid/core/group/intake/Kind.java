package dev.braid.core.group.intake;

import com.google.common.collect.Lists;
import dev.braid.core.ChangeEvent;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.group.Use;
import dev.braid.core.reader.Reading;
import dev.braid.core.reader.Share;
import dev.braid.core.time.Hlc;
import dev.braid.core.transaction.WholeTransaction;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** What a handler is given at a time: an event, a batch, a transaction or a turn. */
public abstract class Kind<T> {
  public static final Kind<PackedEvent> EVENTS =
      new Kind<>(Use.EVENTS) {
        @Override
        public Iterable<ChangeEvent> events(PackedEvent event) {
          return List.of(event);
        }

        @Override
        public long weight(PackedEvent event) {
          return event.weight();
        }

        @Override
        public boolean isOneRow() {
          return true;
        }

        @Override
        public Intake<PackedEvent> intake(
            Reading reading, Policy policy, LongSupplier clock, Runnable onChange) {
          return new PartitionIntake<>(
              reading,
              share -> new Slice<>(share.events(), share::before, share.slot()::free),
              clock,
              onChange);
        }
      };

  public static final Kind<List<PackedEvent>> BATCHES =
      new Kind<>(Use.EVENTS) {
        @Override
        public Iterable<ChangeEvent> events(List<PackedEvent> batch) {
          return Collections.unmodifiableList(batch);
        }

        @Override
        public long weight(List<PackedEvent> batch) {
          return PackedEvent.weight(batch);
        }

        @Override
        public Intake<List<PackedEvent>> intake(
            Reading reading, Policy policy, LongSupplier clock, Runnable onChange) {
          return new PartitionIntake<>(
              reading, share -> batches(share, policy.maxBatchSize()), clock, onChange);
        }
      };

  public static final Kind<WholeTransaction> TRANSACTIONS =
      new Kind<>(Use.TRANSACTIONS) {
        @Override
        public Iterable<ChangeEvent> events(WholeTransaction transaction) {
          return transaction.changes();
        }

        @Override
        public long count(WholeTransaction transaction) {
          return transaction.changes().rowsAdded();
        }

        /** One that is on disk counts in full, which bounds the disk that waiting ones take. */
        @Override
        public long weight(WholeTransaction transaction) {
          return transaction.changes().totalWeight();
        }

        @Override
        public Hlc timestamp(WholeTransaction transaction) {
          return transaction.timestamp();
        }

        @Override
        public String describe(WholeTransaction transaction) {
          return transaction.toString();
        }

        @Override
        public Intake<WholeTransaction> intake(
            Reading reading, Policy policy, LongSupplier clock, Runnable onChange) {
          return new TransactionIntake(reading, policy.resumeFrom(), clock);
        }
      };

  public static final Kind<Turn> TURNS =
      new Kind<>(Use.TURNS) {
        @Override
        public Iterable<ChangeEvent> events(Turn turn) {
          return List.of();
        }

        @Override
        public long count(Turn turn) {
          return 0;
        }

        @Override
        public long weight(Turn turn) {
          return 0;
        }

        @Override
        public Hlc timestamp(Turn turn) {
          return turn.position().timestamp();
        }

        @Override
        public String describe(Turn turn) {
          return turn.toString();
        }

        @Override
        public void attach(Turn turn, Runnable poll, BooleanSupplier holdsLeases) {
          turn.attach(poll, holdsLeases);
        }

        @Override
        public Intake<Turn> intake(
            Reading reading, Policy policy, LongSupplier clock, Runnable onChange) {
          return new TurnIntake();
        }
      };

  private final Use use;

  private Kind(Use use) {
    this.use = use;
  }

  public Use use() {
    return use;
  }

  /** Gives an item that talks to its member, before its handler gets it, the means to. */
  public void attach(T item, Runnable poll, BooleanSupplier holdsLeases) {}

  private static Slice<List<PackedEvent>> batches(Share share, int size) {
    List<List<PackedEvent>> batches = Lists.partition(share.events(), size);
    return new Slice<>(
        batches,
        index -> share.before(index * size),
        share.slot()::free,
        // The batch's weight is freed when it is split.
        index ->
            new Slice<>(
                Lists.partition(batches.get(index), 1),
                one -> share.before(index * size + one),
                bytes -> {}));
  }

  public abstract Iterable<ChangeEvent> events(T item);

  public long count(T item) {
    return item instanceof List<?> batch ? batch.size() : 1;
  }

  public abstract long weight(T item);

  /** Whether an item is a {@link PackedEvent}, and so need only wait for others of its row. */
  public boolean isOneRow() {
    return false;
  }

  public Hlc timestamp(T item) {
    return events(item).iterator().next().timestamp();
  }

  /** Names an item, with none of its values. */
  public String describe(T item) {
    return (isOneRow() ? "" : "the batch of " + count(item) + " from ")
        + events(item).iterator().next();
  }

  public abstract Intake<T> intake(
      Reading reading, Policy policy, LongSupplier clock, Runnable onChange);
}
