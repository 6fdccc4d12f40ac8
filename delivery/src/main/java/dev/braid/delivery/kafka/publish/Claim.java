package dev.braid.delivery.kafka.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.bytes.Token;
import dev.braid.core.lineage.Restore;
import org.jspecify.annotations.Nullable;

/**
 * The group's note, which says whose {@link Receipt} it expects to find. Each shift stores a claim
 * with a new writer before it sends anything, so any other receipt shows that the position was
 * deleted, or that a relay with another store has written since.
 *
 * @param predecessor the writer of the receipt that the shift found. While that one still stands,
 *     the group's checkpoint is where to go on.
 */
record Claim(long predecessor, long writer) {
  /** Stands for the writer of no receipt. */
  static final long NOBODY = 0;

  /** That of a new group, which goes on from any receipt: its store may have been lost. */
  static final Claim ANY = new Claim(NOBODY, -1);

  private static final Token TEXT = new Token("claim", 1);
  private static final String REMEDY =
      " To go on, move the delivery's group with SEEK, seek() or braid groups, and resume: changes after that point may come twice.";

  byte[] toNote() {
    return TEXT.write(
            out -> {
              out.putFixed(predecessor, Long.BYTES);
              out.putFixed(writer, Long.BYTES);
            })
        .getBytes(UTF_8);
  }

  /** A group with no note has been moved, and that overrules Kafka. */
  static boolean isMoved(byte[] note) {
    return note.length == 0;
  }

  /** Where to go on, given the last receipt in the delivery's log. */
  static Position resume(byte[] note, Position checkpoint, @Nullable Receipt found, String log) {
    if (isMoved(note) || (found == null && isJustRestored(checkpoint))) {
      return checkpoint;
    }
    Claim claim = of(note);
    if (found != null && (found.writer() == claim.writer || claim.equals(ANY))) {
      return found.position();
    }
    if ((found == null ? NOBODY : found.writer()) == claim.predecessor) {
      return checkpoint;
    }
    throw new BraidException(
        (found == null
                ? "The delivery's position is not in "
                    + log
                    + ", so nothing shows what Kafka has after "
                    + checkpoint.timestamp().toInstant()
                    + ". It was deleted, or the cluster or the topic has changed."
                : "Another relay, with checkpoints of its own, has taken this delivery over in Kafka. It may be a copy of this database. Stop one of the two.")
            + REMEDY);
  }

  /** A restore gives a stream another identity, and so its delivery a log that is still empty. */
  private static boolean isJustRestored(Position checkpoint) {
    return checkpoint.parts().stream()
        .allMatch(
            part -> {
              Restore restore = Restore.latest(part.identity());
              return restore != null && restore.kept(part.progress());
            });
  }

  private static Claim of(byte[] note) {
    try {
      return TEXT.read(
          new String(note, UTF_8), in -> new Claim(in.fixed(Long.BYTES), in.fixed(Long.BYTES)));
    } catch (IllegalArgumentException e) {
      throw new BraidException(
          "The group's note is not that of a delivery to Kafka: " + e.getMessage() + "." + REMEDY,
          e);
    }
  }
}
