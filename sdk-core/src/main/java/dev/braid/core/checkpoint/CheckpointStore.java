package dev.braid.core.checkpoint;

import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one record for each consumer group. A record holds the group's members, leases and
 * checkpoints, so that one conditional write changes them together.
 *
 * <p>Calls block, and may come from several threads. A call that throws may still have taken
 * effect, even later; the condition on the version makes that safe.
 */
public interface CheckpointStore {
  /** Names a group: what it reads, and what it is called. */
  record Key(String stream, String group) {}

  /** A group's state, under a version that no other write of that group has had. */
  record Entry(String version, String state) {}

  /**
   * A store in a table {@code BRAID_GROUPS} of PostgreSQL, Phoenix or Braid's engine, which it
   * creates.
   */
  static CheckpointStore jdbc(DataSource dataSource) {
    return new JdbcCheckpointStore(dataSource);
  }

  /** A store that lasts as long as this object. */
  static CheckpointStore inMemory() {
    return new MemoryCheckpointStore();
  }

  @Nullable Entry load(Key key) throws SQLException;

  /**
   * Stores an entry if the stored version is the expected one, where null expects no entry.
   *
   * @return what is stored afterwards: the new entry, or the one that stood in its way
   */
  @Nullable Entry swap(Key key, @Nullable String expectedVersion, Entry next) throws SQLException;

  void delete(Key key) throws SQLException;

  /** The names of a stream's groups, sorted. */
  List<String> groups(String stream) throws SQLException;

  /**
   * Asks to be told, on the writing thread, whenever a group may have been changed or deleted. The
   * listener must return at once.
   *
   * @return what ends the calls, or null if this store has to be polled
   */
  default @Nullable Runnable watch(Key key, Runnable listener) {
    return null;
  }
}
