package dev.braid.engine.group;

import dev.braid.core.Position;
import dev.braid.core.schema.TableName;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.database.Database;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import java.util.Comparator;
import java.util.List;

/**
 * One stream, for readers that count in lsns. Calls block, may come from any thread, and fail with
 * an {@link EngineException}: 42M03 if the stream is unknown or was dropped, 22023 for an lsn that
 * is still to come, and 55006 for polling a group that SDK workers share.
 */
public interface Consumption {
  /** Finds a change stream, a CDC object, or with the name {@code *} the database's capture. */
  static Consumption of(Database database, TableName stream) {
    Capture capture = database.catalog().findCapture(stream);
    if (capture == null) {
      throw ErrorCode.TABLE_UNDEFINED.exception(
          stream.equals(TableName.ALL)
              ? "The database is not captured. Run ALTER DATABASE SET CDC = ON to read * from then on."
              : "There is no stream named "
                  + stream
                  + ". SHOW CHANGE STREAMS lists them, and CREATE CHANGE STREAM makes one.");
    }
    return new StreamGroups(database, capture);
  }

  /** Every stream, by name. */
  static List<Consumption> all(Database database) {
    return database.catalog().captures().stream()
        .sorted(Comparator.comparing(capture -> capture.name().toString()))
        .<Consumption>map(capture -> new StreamGroups(database, capture))
        .toList();
  }

  StreamSummary summary();

  /** By name. */
  List<GroupSummary> groups();

  /**
   * The lsn that a polled group has committed. Its first use creates it, before the oldest event.
   *
   * @param group matched exactly, or else whatever its case; double quotes make it exact
   */
  long committed(String group);

  /** Commits an lsn for a polled group, and gives what it has committed, which never falls. */
  long commit(String group, long lsn);

  /**
   * Commits for a reader that began after {@code from}, unless the group has since been moved back
   * behind that. It fails with 42704 if there is no such group.
   */
  long commitFrom(String group, long from, long lsn);

  /** No event of this stream has this lsn or a lower one. Those of a dropped namesake all do. */
  long priorLsn();

  /**
   * The position from which the events after an lsn follow, or else those that are left of them.
   */
  Position after(long lsn);

  /** The lsn of the oldest event, or with none the least that the next can have. */
  long oldestLsn();

  /** How many events after an lsn are gone. Those that were filtered or compacted do not count. */
  long lostAfter(long lsn);
}
