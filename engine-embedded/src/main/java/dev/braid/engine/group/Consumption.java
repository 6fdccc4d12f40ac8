package dev.braid.engine.group;

import com.google.common.collect.Comparators;
import dev.braid.core.Position;
import dev.braid.core.schema.TableName;
import dev.braid.engine.capture.CaptureReader;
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
public final class Consumption {
  private final Capture capture;
  private final CaptureReader reader;
  private final StoredGroups groups;
  private final Summaries summaries;
  private final PolledGroups polled;

  public Consumption(Database database, Capture capture) {
    this.capture = capture;
    reader = database.changes(capture);
    groups = new StoredGroups(database, capture);
    summaries = new Summaries(database, capture, groups);
    polled = new PolledGroups(database, capture, groups);
  }

  /** Finds a change stream, a CDC object, or with the name {@code *} the database's capture. */
  public static Consumption of(Database database, TableName stream) {
    Capture capture = database.catalog().findCapture(stream);
    if (capture == null) {
      throw ErrorCode.TABLE_UNDEFINED.exception(
          stream.equals(TableName.ALL)
              ? "The database is not captured. Run ALTER DATABASE SET CDC = ON to read * from then on."
              : "There is no stream named "
                  + stream
                  + ". SHOW CHANGE STREAMS lists them, and CREATE CHANGE STREAM makes one.");
    }
    return new Consumption(database, capture);
  }

  /** Every stream, by name. */
  public static List<Consumption> all(Database database) {
    return database.catalog().captures().stream()
        .sorted(Comparator.comparing(capture -> capture.name().toString()))
        .map(capture -> new Consumption(database, capture))
        .toList();
  }

  public StreamSummary summary() {
    return summaries.stream();
  }

  /** By name. */
  public List<GroupSummary> groups() {
    return summaries.groups();
  }

  /**
   * The lsn that a polled group has committed. Its first use creates it, before the oldest event.
   *
   * @param group matched exactly, or else whatever its case; double quotes make it exact
   */
  public long committed(String group) {
    return polled.committed(group);
  }

  /** Commits an lsn for a polled group, and gives what it has committed, which never falls. */
  public long commit(String group, long lsn) {
    return polled.commit(group, lsn);
  }

  /**
   * Commits for a reader that began after {@code from}, unless the group has since been moved back
   * behind that. It fails with 42704 if there is no such group.
   */
  public long commitFrom(String group, long from, long lsn) {
    return polled.commitFrom(group, from, lsn);
  }

  /** No event of this stream has this lsn or a lower one. Those of a dropped namesake all do. */
  public long priorLsn() {
    return capture.priorLsn();
  }

  /**
   * The position from which the events after an lsn follow, or else those that are left of them.
   */
  public Position after(long lsn) {
    return groups.position(Comparators.max(reader.lsns().cursorAfter(lsn), reader.earliest()));
  }

  /** The lsn of the oldest event, or with none the least that the next can have. */
  public long oldestLsn() {
    return reader.lsns().oldest();
  }

  /** How many events after an lsn are gone. Those that were filtered or compacted do not count. */
  public long lostAfter(long lsn) {
    return reader.lsns().lostAfter(lsn);
  }
}
