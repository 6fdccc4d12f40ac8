package dev.braid.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.ChangeBatch;
import dev.braid.core.Position;
import dev.braid.core.group.intake.Turn;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * One try of a {@link Sink} under the lease: from a takeover or a failure until the next. It is for
 * the sink's own thread, apart from {@link #isOver} and {@link #whenOver}.
 */
public final class Shift {

  private final Turn turn;
  private final String group;
  private final Function<Position, Flux<ChangeBatch>> reader;
  private final Circuit circuit;
  private final CompletableFuture<@Nullable Void> over = new CompletableFuture<>();

  Shift(Turn turn, String group, Function<Position, Flux<ChangeBatch>> reader, Circuit circuit) {
    this.turn = turn;
    this.group = group;
    this.reader = reader;
    this.circuit = circuit;
  }

  /**
   * Names this group on these very streams: the same in every relay of it, and never that of a
   * namesake. It has letters, digits and dashes.
   */
  public String id() {
    Hasher hash = Hashing.sha256().newHasher().putString(group, UTF_8);
    checkpoint().parts().forEach(part -> hash.putByte((byte) 0).putString(part.identity(), UTF_8));
    return "braid-" + hash.hash().toString().substring(0, 32);
  }

  /**
   * Where the group is. A sink that stores a position with its own data may read from that instead.
   */
  public Position checkpoint() {
    return turn.position();
  }

  /** What was stored with the checkpoint. It is empty in a group that is new or has been moved. */
  public byte[] note() {
    return turn.note();
  }

  /** Whether the group is new, as against one that has run before or has been moved. */
  public boolean isFirst() {
    return turn.isFirst();
  }

  /** Reads the changes after a position, until the shift is over. */
  public Changes read(Position after) {
    Changes changes = new Changes(this);
    reader.apply(after).subscribe(changes.subscriber());
    whenOver(changes::close);
    return changes;
  }

  /**
   * Says that all up to a position is safely at the target, so that it need no longer be kept. It
   * does not block.
   *
   * @param note for whoever goes on from there; empty for nothing
   */
  public void delivered(Position position, byte[] note) {
    advance(position, note);
    reached();
  }

  /**
   * Replaces the checkpoint and its note like {@link #delivered}, but says nothing of the target.
   */
  public void advance(Position position, byte[] note) {
    turn.advance(position, note);
  }

  /**
   * Stores a checkpoint and a note, and blocks until they are durable. False means that the shift
   * is over.
   */
  public boolean save(Position position, byte[] note) {
    boolean stored = turn.save(position, note);
    return !isOver() && stored;
  }

  /** Says that the target has answered, which ends an outage. */
  public void reached() {
    circuit.onSuccess();
  }

  /**
   * Whether the sink is to start nothing more, and return: it is being stopped or moved, or may
   * have lost the lease.
   */
  public boolean isOver() {
    if (!over.isDone() && !turn.isActive()) {
      end();
    }
    return over.isDone();
  }

  /**
   * Runs an action that returns at once, such as one that wakes the sink, when the shift is over or
   * the sink has returned.
   */
  public void whenOver(Runnable action) {
    var unused = over.thenRun(action);
  }

  /** Blocks for a value. Null means that there is none, or that the shift is over. */
  public <T> @Nullable T await(Mono<T> value) {
    return value.takeUntilOther(Mono.fromFuture(over, true).thenReturn(true)).block();
  }

  /** Ends it, and says whether it had not ended. */
  @CanIgnoreReturnValue
  boolean end() {
    return over.complete(null);
  }
}
