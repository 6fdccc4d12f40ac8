package dev.braid.core.source;

import dev.braid.core.BraidException;
import dev.braid.core.ChangesExpiredException;
import dev.braid.core.StreamReplacedException;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.lineage.Topology;
import dev.braid.core.schema.TableName;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.time.Hlc;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The changes of one table or several, from the creation of a stream until it is dropped. After
 * that, calls throw {@link StreamReplacedException}. Calls block and may come from several threads.
 */
public interface Feed {
  /** The stream's name. */
  TableName name();

  /**
   * Differs from that of every other stream, also of a namesake, and is the same through every
   * source.
   */
  String identity();

  /**
   * Whether the source has one commit order and exact resolved timestamps, as the engine has. Such
   * a source reads many partitions or {@link Partition#ALL} at once, and a partition's events lie
   * inside its lifetime. Any other is asked for one partition at a time, and ends it by a cursor.
   */
  boolean isCommitOrdered();

  /** False if it is filtered or compacted, and so may show only a part of a commit. */
  default boolean hasWholeCommits() {
    return true;
  }

  /** The tables that it shows now, which leaves out those that have been dropped. */
  List<TableName> tables() throws SQLException;

  /** A timestamp at or after every commit so far, and before every commit that starts later. */
  Hlc now() throws SQLException;

  /** The point before the oldest change that is retained. Reading from it raises no gap. */
  Cursor earliest() throws SQLException;

  /** The partitions. Returning the same object for as long as they are unchanged saves work. */
  Topology topology() throws SQLException;

  /**
   * Every version that its tables have had, oldest first, with the marks of those that were
   * dropped.
   *
   * @throws BraidException if the source is not the engine
   */
  default List<TableSchema> schemas() throws SQLException {
    throw new BraidException(
        "Only Braid's engine lists the versions of its tables. Take those of "
            + name()
            + " from its events.");
  }

  /** The versions of its tables that the source can tell before any event is read, oldest first. */
  default List<TableSchema> knownSchemas() throws SQLException {
    return schemas();
  }

  /**
   * Reads the next page, and does not wait for one.
   *
   * @throws ChangesExpiredException if an event of these partitions after the cursor is gone
   */
  Page read(Read read) throws SQLException;

  /**
   * Asks to be told, on the committing thread, whenever a read could find more. The listener must
   * return at once.
   *
   * @param anyCommit whether commits of other tables count too, as they move the resolved timestamp
   * @return what ends the calls, or null if this source has to be polled
   */
  default @Nullable Runnable watch(Runnable listener, boolean anyCommit) {
    return null;
  }

  /** How much to ask for in a read. By default, what stays in the processor's cache. */
  default int pageBytes() {
    return 256 << 10;
  }

  /** How long to wait before a partition that had nothing more is read again, if it is polled. */
  default Duration pollInterval(int partitions) {
    return Duration.ofMillis(20);
  }

  /** Has each partition's next reads find all late events that show now, before they catch up. */
  default void lookForLate() {}

  /** Asks the source to keep the changes after a timestamp for a group, or with null to let go. */
  void hold(String group, @Nullable Hlc after) throws SQLException;

  /**
   * Checks that the source can tell whether changes after a stored position have expired.
   *
   * @throws BraidException if it cannot
   */
  default void requireResumable() {}
}
