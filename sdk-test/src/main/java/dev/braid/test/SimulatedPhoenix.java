package dev.braid.test;

import static com.google.common.base.Preconditions.checkArgument;

import dev.braid.core.jdbc.Sql;
import dev.braid.engine.database.Database;
import dev.braid.engine.jdbc.BraidDataSource;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Braid's engine, dressed as Apache Phoenix with the faults that a reader of Phoenix must survive.
 *
 * <p>These are always on: end times that come before a partition's last events, lineage rows that
 * expire after 30 hours, commits with several timestamps, key-only upserts that give no event but
 * count for LIMIT, no images without a hint, lossy DATE and TIME values, shifted {@code
 * setTimestamp} bounds, auto-commit off, and none of the engine's own functions. The methods cause
 * the others.
 *
 * <p>Tables are written through {@link #dataSource} or straight to the engine, and regions split
 * and merge by the engine's {@code ALTER TABLE}. Every event is kept in memory. Thread-safe.
 */
public final class SimulatedPhoenix implements AutoCloseable {
  private final DataSource engine;
  private final @Nullable String ownUrl;
  private final Mirror mirror;

  private SimulatedPhoenix(DataSource engine, @Nullable String ownUrl) {
    this.engine = engine;
    this.ownUrl = ownUrl;
    this.mirror = new Mirror(engine);
  }

  /** Starts on an empty database in memory, which {@link #close} discards. */
  public static SimulatedPhoenix create() {
    String url = Mirror.newUrl();
    return new SimulatedPhoenix(new BraidDataSource(url), url);
  }

  /** Starts on a database of the engine, which the caller keeps. */
  public static SimulatedPhoenix over(DataSource engine) {
    return new SimulatedPhoenix(engine, null);
  }

  /** Connections whose product name is "Phoenix". */
  public DataSource dataSource() {
    return Connections.dataSource(engine, mirror);
  }

  /**
   * Commits each statement by itself.
   *
   * @throws IllegalArgumentException if one fails
   */
  public void execute(String... statements) {
    try (Sql sql = Sql.open(engine)) {
      for (String statement : statements) {
        sql.update(statement);
      }
    } catch (SQLException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /** Runs writes whose events get their timestamps now, and appear only when they are revealed. */
  public Withheld delayEvents(String... statements) {
    return delay(Withheld.Kind.EVENTS, statements);
  }

  /**
   * Runs DELETE statements as a major compaction that has just begun. The rows get {@code
   * ttl_delete} events with this moment's timestamp, two each if they have several column families,
   * which appear when they are revealed.
   */
  public Withheld expireRows(String... deletes) {
    return delay(Withheld.Kind.EXPIRIES, deletes);
  }

  /**
   * Runs splits and merges that SYSTEM.CDC_STREAM shows only when they are revealed. On a cluster
   * without {@code PhoenixMasterObserver}, that is never.
   */
  public Withheld delayLineage(String... statements) {
    return delay(Withheld.Kind.LINEAGE, statements);
  }

  /** Runs splits and merges whose parents get their end times only when they are revealed. */
  public Withheld delayEndTimes(String... statements) {
    return delay(Withheld.Kind.END_TIMES, statements);
  }

  /**
   * Runs CREATE CDC statements whose streams stay ENABLING until they are revealed. Partitions that
   * close before then are never listed.
   */
  public Withheld delayEnabling(String... statements) {
    return delay(Withheld.Kind.ENABLING, statements);
  }

  private Withheld delay(Withheld.Kind kind, String... statements) {
    Withheld withheld = new Withheld(kind, mirror);
    mirror.during(withheld, () -> execute(statements));
    return withheld;
  }

  /** The servers' time. */
  public Instant now() {
    return Instant.ofEpochMilli(mirror.change(() -> {}));
  }

  /**
   * Moves the servers' clock, which also goes on by itself. It never runs backwards, so move it
   * back only before the first use.
   */
  public void moveClock(Duration by) {
    mirror.moveClock(by);
  }

  /**
   * Removes the events that are older than a max lookback, and tells nobody, as a major compaction
   * does.
   */
  public void compact(Duration maxLookback) {
    mirror.compact(maxLookback);
  }

  /** Sets how many rows of a commit share a timestamp from now on. It starts at 100. */
  public void rowsPerTimestamp(int rows) {
    checkArgument(rows > 0, "A timestamp needs at least one row, not %s.", rows);
    mirror.change(() -> mirror.cluster().rowsPerTimestamp = rows);
  }

  /** Sets the zone in which the servers print temporal values from now on. It starts as UTC. */
  public void serverZone(ZoneId zone) {
    mirror.change(() -> mirror.cluster().zone = zone);
  }

  /** How many queries of CDC objects and system tables it has answered. */
  public long queries() {
    return mirror.queries();
  }

  @Override
  public void close() {
    mirror.close();
    if (ownUrl != null) {
      Database.drop(ownUrl);
    }
  }
}
