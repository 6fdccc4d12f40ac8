package dev.braid.engine.source;

import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.database.Database;
import dev.braid.engine.jdbc.BraidDataSource;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The groups in a database's own table, whose commits wake their workers. */
final class EmbeddedStore implements CheckpointStore {
  private final Database database;
  private final CheckpointStore table;

  EmbeddedStore(Database database) {
    this.database = database;
    this.table = CheckpointStore.jdbc(new BraidDataSource(database.url()));
  }

  @Override
  public @Nullable Entry load(Key key) throws SQLException {
    return table.load(key);
  }

  @Override
  public @Nullable Entry swap(Key key, @Nullable String expectedVersion, Entry next)
      throws SQLException {
    return table.swap(key, expectedVersion, next);
  }

  @Override
  public void delete(Key key) throws SQLException {
    table.delete(key);
  }

  @Override
  public List<String> groups(String stream) throws SQLException {
    return table.groups(stream);
  }

  @Override
  public @Nullable Runnable watch(Key key, Runnable listener) {
    return database.watch(Capture.GROUPS, listener);
  }
}
