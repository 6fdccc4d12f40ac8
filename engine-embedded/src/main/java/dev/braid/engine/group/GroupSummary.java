package dev.braid.engine.group;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A consumer group of a stream, or anyone else who holds its changes.
 *
 * @param committedLsn all events up to this one are finished
 * @param lag the age of the oldest event that it has not finished; zero if there is none
 * @param lost how many events after {@code committedLsn} are gone
 * @param members the SDK workers that have joined
 * @param holdsAfter the instant after which it has changes kept, if it does
 */
public record GroupSummary(
    String name,
    Kind kind,
    long committedLsn,
    Duration lag,
    long lost,
    int members,
    @Nullable Instant holdsAfter) {

  /** Who reads for a group. */
  public enum Kind {
    /** Nobody has since it was created or moved. */
    UNUSED,
    POLLED,
    WORKERS,
    /** It keeps its progress elsewhere, and only its hold is known. */
    EXTERNAL
  }
}
