package dev.braid.core.group.intake;

import static java.util.Objects.requireNonNull;

import dev.braid.core.Position;
import dev.braid.core.group.GroupState;
import dev.braid.core.group.Unit;
import dev.braid.core.group.Use;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.machine.Outbox;
import dev.braid.core.time.Hlc;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One lease on all the streams, whose only work is a {@link Turn}. Other members stand by. */
final class TurnIntake implements Intake<Turn> {
  private byte[] storedNote = GroupState.NO_NOTE;
  private @Nullable Turn turn;

  /** The turn's mark as of the last poll, so that one write has one position and its note. */
  private Turn.@Nullable Mark mark;

  private long marks;
  private long epoch;
  private @Nullable Runnable start;

  @Override
  public Use use() {
    return Use.TURNS;
  }

  @Override
  public List<Unit> units(Position position) {
    return List.of(Unit.EVERYTHING);
  }

  @Override
  public Position advance(Position position, Map<Unit, Cursor> checkpoints) {
    return checkpoints.isEmpty() ? position : requireNonNull(mark).position;
  }

  @Override
  public byte[] note(Map<Unit, Cursor> checkpoints) {
    return checkpoints.isEmpty() ? storedNote : requireNonNull(mark).note;
  }

  @Override
  public void onLoaded(GroupState state) {
    storedNote = state.note();
    epoch = state.epoch();
  }

  @Override
  public long marks() {
    return marks;
  }

  @Override
  public @Nullable CompletableFuture<Boolean> awaitedWrite() {
    return mark == null || mark.stored.isDone() ? null : mark.stored;
  }

  @Override
  public boolean hasReadAll() {
    return false;
  }

  @Override
  public boolean hasReached(Position position, Hlc timestamp) {
    return position.parts().stream()
        .map(Position.Part::progress)
        .allMatch(
            progress ->
                !progress.inSnapshot() && progress.low().resolved().compareTo(timestamp) >= 0);
  }

  @Override
  public Supply open(Unit unit, Position position, Consumer<Slice<Turn>> backlog) {
    Turn opened = new Turn(position, storedNote, epoch == 1);
    turn = opened;
    mark = opened.mark();
    Supply supply =
        new Supply() {
          @Override
          public Cursor cursor() {
            return Cursor.at(opened.position().timestamp(), 0);
          }

          @Override
          public boolean isCaughtUp() {
            return false;
          }

          @Override
          public void pause() {
            opened.end();
          }

          @Override
          public void resume(Cursor after) {
            throw new IllegalStateException("A turn is never tried again.");
          }
        };
    // The backlog takes work only once it has its supply.
    start =
        () -> backlog.accept(new Slice<>(List.of(opened), index -> supply.cursor(), bytes -> {}));
    return supply;
  }

  @Override
  public void poll(Outbox outbox, boolean starved) {
    if (turn == null) {
      return;
    }
    if (start != null && !turn.ending().isDone()) {
      start.run();
    }
    start = null;
    Turn.Mark latest = turn.mark();
    marks += latest.serial - requireNonNull(mark).serial;
    mark = latest;
  }

  @Override
  public void wake() {}
}
