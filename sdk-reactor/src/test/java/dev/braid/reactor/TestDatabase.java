package dev.braid.reactor;

import static org.awaitility.Awaitility.await;

import com.google.common.collect.ImmutableMap;
import dev.braid.core.ChangeEvent;
import dev.braid.core.jdbc.Sql;
import dev.braid.engine.database.Database;
import dev.braid.engine.jdbc.BraidDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import javax.sql.DataSource;

/**
 * An engine in memory for one test, with a table {@code ORDERS} and its stream {@code ORDERS_CDC}.
 */
public final class TestDatabase implements AutoCloseable {
  public static final Duration PATIENCE = Duration.ofSeconds(60);

  /** A row of {@code ORDERS}. */
  public record Order(long id, String note, Long qty) {}

  public final String url = "jdbc:braid:mem:" + UUID.randomUUID();
  private final AtomicReference<Duration> clockOffset = new AtomicReference<>(Duration.ZERO);
  private final Database database = Database.open(url, new MovableClock());

  public TestDatabase() {
    run(
        "CREATE TABLE orders (id BIGINT PRIMARY KEY, note VARCHAR, qty BIGINT)",
        "CREATE CDC orders_cdc ON orders");
  }

  public DataSource dataSource() {
    return new BraidDataSource(url);
  }

  public void moveClock(Duration by) {
    clockOffset.accumulateAndGet(by, Duration::plus);
  }

  /** Commits each statement by itself. */
  public void run(String... statements) {
    execute(true, statements);
  }

  /** Commits the statements together. */
  public void transaction(String... statements) {
    execute(false, statements);
  }

  private void execute(boolean autoCommit, String... statements) {
    try (Connection connection = dataSource().getConnection();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(autoCommit);
      for (String sql : statements) {
        statement.execute(sql);
      }
      connection.commit();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  public static String upsert(long id, long qty) {
    return "UPSERT INTO orders VALUES (" + id + ", 'note', " + qty + ")";
  }

  /** Writes the orders with these ids in a commit each, with quantities 1, 2, 3 and so on. */
  public void write(long... ids) {
    run(IntStream.range(0, ids.length).mapToObj(i -> upsert(ids[i], i + 1)).toArray(String[]::new));
  }

  /** Writes orders in one commit, with a note of some length. */
  public void writeRange(long from, long to, int noteLength) {
    try (Connection connection = dataSource().getConnection();
        PreparedStatement upsert =
            connection.prepareStatement("UPSERT INTO orders VALUES (?, ?, 1)")) {
      for (long id = from; id < to; id++) {
        upsert.setLong(1, id);
        upsert.setString(2, "n".repeat(noteLength));
        upsert.addBatch();
      }
      upsert.executeBatch();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  public <T> List<T> query(String sql, Sql.RowReader<T> reader) {
    try (Sql session = Sql.open(dataSource())) {
      return session.list(sql, reader);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The quantity of each order. */
  public Map<Long, Long> quantities() {
    return ImmutableMap.copyOf(
        query("SELECT id, qty FROM orders", row -> Map.entry(row.getLong(1), row.getLong(2))));
  }

  public static long id(ChangeEvent event) {
    return event.key().getLong("id");
  }

  /** Applies a change to a copy of {@link #quantities}. */
  public static void apply(ChangeEvent event, Map<Long, Long> copy) {
    if (event.isDelete()) {
      copy.remove(id(event));
    } else {
      copy.put(id(event), event.after().getLong("qty"));
    }
  }

  public static void waitUntil(Callable<Boolean> condition) {
    await().pollInterval(Duration.ofMillis(5)).atMost(PATIENCE).until(condition);
  }

  @Override
  public void close() {
    database.close();
    Database.drop(url);
  }

  private final class MovableClock extends Clock {
    @Override
    public Instant instant() {
      return Instant.now().plus(clockOffset.get());
    }

    @Override
    public ZoneId getZone() {
      return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
      throw new UnsupportedOperationException();
    }
  }
}
