package dev.braid.core.sql;

import static java.util.Objects.requireNonNull;

import dev.braid.core.BraidException;
import dev.braid.core.Scope;
import dev.braid.core.SourceSettings;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.jdbc.DriverSource;
import dev.braid.core.schema.TableName;
import dev.braid.core.source.ChangeSource;
import dev.braid.core.source.Feed;
import java.util.List;
import java.util.Set;
import javax.sql.DataSource;

/**
 * Reads changes by polling through JDBC. Nothing is asked of the database until the first call, and
 * no connection is held between calls.
 */
public final class SqlSource implements ChangeSource {
  private final DataSource dataSource;
  private final SourceSettings settings;
  private final CheckpointStore checkpoints;

  private SqlSource(DataSource dataSource, SourceSettings settings) {
    this.dataSource = dataSource;
    this.settings = settings;
    this.checkpoints = CheckpointStore.jdbc(dataSource);
  }

  /** Reads through connections of Phoenix or of Braid's engine. The caller keeps the pool. */
  public static ChangeSource of(DataSource dataSource, SourceSettings settings) {
    return new SqlSource(requireNonNull(dataSource), requireNonNull(settings));
  }

  /**
   * Reads through the driver that accepts a URL, from the thread's context class loader or Braid's.
   *
   * @throws BraidException if there is no such driver
   */
  public static ChangeSource connect(String jdbcUrl, SourceSettings settings) {
    return of(DriverSource.of(jdbcUrl), settings);
  }

  @Override
  public Feed open(TableName stream, Set<Scope> scopes) {
    throw new UnsupportedOperationException(dataSource + " " + settings);
  }

  @Override
  public List<TableName> streams() {
    throw new UnsupportedOperationException();
  }

  @Override
  public CheckpointStore checkpoints() {
    return checkpoints;
  }

  @Override
  public void close() {}
}
