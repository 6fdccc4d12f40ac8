package dev.braid.test;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import dev.braid.core.BraidException;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.schema.TableName;
import dev.braid.engine.session.Script;
import dev.braid.reactor.Braid;
import java.io.IOException;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import reactor.core.publisher.Mono;

/**
 * A database in memory for a JUnit test: a new one for each test in an instance field, and one for
 * the class in a static field. It is made on first use. Thread-safe.
 *
 * <pre>
 * &#64;RegisterExtension final BraidExtension db = BraidExtension.engine();
 * </pre>
 */
public final class BraidExtension implements BeforeAllCallback, BeforeEachCallback {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final boolean phoenix;
  private @Nullable Sandbox sandbox;

  private BraidExtension(boolean phoenix) {
    this.phoenix = phoenix;
  }

  /** Braid's engine. */
  public static BraidExtension engine() {
    return new BraidExtension(false);
  }

  /**
   * The engine behind a {@link SimulatedPhoenix}, with a settle time of 20 ms and a max lookback of
   * 7 days.
   */
  public static BraidExtension phoenix() {
    return new BraidExtension(true);
  }

  /** The test's connection. */
  public Braid braid() {
    return sandbox().connections.get(0);
  }

  /** Another connection, which is closed with the database if not before. */
  public Braid connect() {
    return sandbox().connect();
  }

  /** The engine's URL, for JDBC or {@link Braid#connect(String)}. */
  public String url() {
    checkState(
        !phoenix, "A URL would lead past the simulated Phoenix. Use dataSource() or connect().");
    return sandbox().url;
  }

  /** Connections to the engine, or to the simulated Phoenix. */
  public DataSource dataSource() {
    return phoenix ? simulation().dataSource() : sandbox().engine;
  }

  /** The simulated Phoenix, whose methods cause its rarer faults. */
  public SimulatedPhoenix simulation() {
    SimulatedPhoenix simulation = sandbox().simulation;
    checkState(
        simulation != null,
        "This database is the engine. Register BraidExtension.phoenix() instead.");
    return simulation;
  }

  /**
   * Commits each statement by itself. A text may hold several, with semicolons between them.
   *
   * @throws IllegalArgumentException if one fails
   */
  public void execute(String... sql) {
    run(true, sql);
  }

  /** As {@link #execute}, but commits all the statements together, or none. */
  public void transaction(String... sql) {
    run(false, sql);
  }

  private void run(boolean autoCommit, String... texts) {
    try (Connection connection = sandbox().engine.getConnection();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(autoCommit);
      for (String text : texts) {
        Script script = new Script(new StringReader(text));
        for (Script.Entry entry = script.next(); entry != null; entry = script.next()) {
          statement.execute(entry.sql());
        }
      }
      connection.commit();
    } catch (SQLException | IOException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /** Splits a table's partition at the values of its leading key columns. */
  public void split(String table, Object... key) {
    alter(table, "SPLIT AT " + Sql.placeholders(key.length), key);
  }

  /**
   * Merges the neighbouring partitions that hold two keys. Give a key of several columns as a List.
   */
  public void merge(String table, Object first, Object second) {
    List<?> left = columns(first);
    List<?> right = columns(second);
    alter(
        table,
        "MERGE " + Sql.placeholders(left.size()) + ", " + Sql.placeholders(right.size()),
        Stream.concat(left.stream(), right.stream()).toArray());
  }

  private static List<?> columns(Object key) {
    return key instanceof List<?> list ? list : List.of(key);
  }

  private void alter(String table, String action, Object... parameters) {
    try (Sql sql = Sql.open(sandbox().engine)) {
      sql.update("ALTER TABLE " + TableName.parse(table).sql() + " " + action, parameters);
    } catch (SQLException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /** The database's time: the system's, plus all that {@link #advance} has added. */
  public Clock clock() {
    return sandbox().clock;
  }

  /**
   * Moves the database's clock forward. On the engine, the rows and changes that have expired by
   * then are gone when this returns. Leases and timeouts stay on real time.
   */
  public void advance(Duration time) {
    checkArgument(!time.isNegative(), "The clock only goes forward, not by %s.", time);
    Sandbox current = sandbox();
    current.clock.move(time);
    if (phoenix) {
      simulation().moveClock(time);
    } else {
      current.database.catalog().tables().forEach(table -> alter(table.name().sql(), "COMPACT"));
    }
  }

  /** Does {@link #awaitCaughtUp(Braid)} for {@link #braid} and all that {@link #connect} gave. */
  public void awaitCaughtUp() {
    awaitCaughtUp(sandbox().connections);
  }

  /**
   * Returns when a connection's workers and subscribers have dealt with every change so far, as
   * {@link Braid#caughtUp} defines it.
   *
   * @throws AssertionError after 30 seconds, or if a worker fails meanwhile
   */
  public void awaitCaughtUp(Braid braid) {
    awaitCaughtUp(List.of(braid));
  }

  private static void awaitCaughtUp(List<Braid> connections) {
    try {
      Mono.when(Lists.transform(connections, braid -> braid.caughtUp(PATIENCE))).block();
    } catch (BraidException e) {
      throw new AssertionError(e.getMessage(), e.getCause());
    }
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    closeWith(context);
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    closeWith(context);
  }

  /**
   * A store also sees its parent's values, so the outermost scope wins. It closes them after all
   * callbacks, and so after a Spring context that uses the database.
   */
  private void closeWith(ExtensionContext context) {
    ExtensionContext.Store store = context.getStore(ExtensionContext.Namespace.create(this));
    if (store.get(Closer.class) == null) {
      store.put(Closer.class, new Closer());
    }
  }

  private synchronized Sandbox sandbox() {
    if (sandbox == null) {
      sandbox = new Sandbox(phoenix);
    }
    return sandbox;
  }

  @SuppressWarnings("deprecation") // JUnit before 5.13 closes only a CloseableResource.
  private final class Closer implements AutoCloseable, ExtensionContext.Store.CloseableResource {
    @Override
    public void close() {
      Sandbox used;
      synchronized (BraidExtension.this) {
        used = sandbox;
      }
      // Handlers that are draining may still use the extension.
      if (used != null) {
        used.close();
      }
      synchronized (BraidExtension.this) {
        sandbox = null;
      }
    }
  }
}
