package dev.braid.core.group.intake;

import dev.braid.core.ChangeBatch;
import dev.braid.core.Position;
import dev.braid.core.group.Unit;
import dev.braid.core.group.Use;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Topology;
import dev.braid.core.machine.Command;
import dev.braid.core.machine.Outbox;
import dev.braid.core.reader.Observer;
import dev.braid.core.reader.Reading;
import dev.braid.core.time.Hlc;
import dev.braid.core.transaction.Assembler;
import dev.braid.core.transaction.WholeTransaction;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One lease on all the streams, whose transactions are the work. Other members stand by. */
final class TransactionIntake implements Intake<WholeTransaction> {

  private final Reading reading;
  private final Callable<Optional<Position>> resumeFrom;
  private final LongSupplier clock;

  private @Nullable Run run;

  TransactionIntake(Reading reading, Callable<Optional<Position>> resumeFrom, LongSupplier clock) {
    this.reading = reading;
    this.resumeFrom = resumeFrom;
    this.clock = clock;
  }

  @Override
  public Use use() {
    return Use.TRANSACTIONS;
  }

  @Override
  public List<Unit> units(Position position) {
    return List.of(Unit.EVERYTHING);
  }

  @Override
  public Position advance(Position position, Map<Unit, Cursor> checkpoints) {
    Cursor checkpoint = checkpoints.get(Unit.EVERYTHING);
    return checkpoint == null ? position : position.after(checkpoint.timestamp());
  }

  @Override
  public boolean hasReadAll() {
    return run == null || run.released.compareTo(reading.upTo()) >= 0;
  }

  @Override
  public boolean hasReached(Position position, Hlc timestamp) {
    return position.parts().stream()
        .allMatch(
            part ->
                part.progress().resolved(Topology.WHOLE).compareTo(timestamp) >= 0
                    && !part.progress().inSnapshot());
  }

  @Override
  public Supply open(Unit unit, Position position, Consumer<Slice<WholeTransaction>> backlog) {
    run = new Run(position, backlog);
    return run;
  }

  @Override
  public void poll(Outbox outbox, boolean starved) {
    if (run != null) {
      run.poll(outbox);
    }
  }

  @Override
  public void wake() {
    if (run != null && run.observer != null) {
      run.observer.wake();
    }
  }

  /** The reading under one lease. */
  private final class Run implements Supply {
    private final Consumer<Slice<WholeTransaction>> backlog;
    private Position start;
    private boolean begun;
    private boolean paused;
    private @Nullable Observer observer;
    private Assembler assembler = new Assembler();
    private Hlc released = Hlc.MIN;
    private long unfinishedBytes;

    Run(Position start, Consumer<Slice<WholeTransaction>> backlog) {
      this.start = start;
      this.backlog = backlog;
    }

    void poll(Outbox outbox) {
      if (!begun) {
        begun = true;
        Position stored = start;
        outbox.send(
            new Command<>(
                Command.Target.SOURCE,
                () -> WholeTransaction.align(resumeFrom.call().orElse(stored), reading.feeds()),
                this::begin));
      }
      Observer current = observer;
      if (current == null) {
        return;
      }
      for (ChangeBatch batch;
          unfinishedBytes < reading.limits().laneBytes() && (batch = current.take()) != null; ) {
        assemble(batch);
      }
      current.poll(outbox);
    }

    private void begin(Position position) {
      start = position;
      if (!paused) {
        observer = new Observer(reading, start, true, clock);
      }
    }

    private void assemble(ChangeBatch batch) {
      List<WholeTransaction> whole = assembler.transactions(batch, start);
      unfinishedBytes += whole.stream().mapToLong(Kind.TRANSACTIONS::weight).sum();
      released = batch.resolved();
      if (!whole.isEmpty()) {
        backlog.accept(
            new Slice<>(
                whole,
                index -> Cursor.after(new Hlc(whole.get(index).timestamp().value() - 1)),
                bytes -> unfinishedBytes -= bytes));
      }
    }

    @Override
    public Cursor cursor() {
      return Cursor.after(released);
    }

    @Override
    public boolean isCaughtUp() {
      return observer != null && !observer.hasBatch();
    }

    @Override
    public void pause() {
      paused = true;
      observer = null;
      assembler = new Assembler();
    }

    @Override
    public void resume(Cursor after) {
      paused = false;
      released = after.timestamp();
      begin(start.after(released));
    }
  }
}
