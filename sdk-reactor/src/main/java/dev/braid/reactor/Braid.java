package dev.braid.reactor;

import com.google.common.collect.Lists;
import dev.braid.core.BraidException;
import dev.braid.core.SourceSettings;
import dev.braid.core.schema.TableName;
import dev.braid.core.source.ChangeSource;
import dev.braid.core.source.ChangeSourceProvider;
import dev.braid.core.sql.SqlSource;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.ServiceLoader;
import javax.sql.DataSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * A connection to a database whose changes can be read. It is thread-safe, and one serves any
 * number of streams.
 *
 * <pre>{@code
 * try (Braid braid = Braid.connect("jdbc:braid:file:./data")) {
 *   braid.stream("orders_cdc").untilNow().events().doOnNext(System.out::println).blockLast();
 * }
 * }</pre>
 */
public final class Braid implements AutoCloseable {
  private final Client client;

  private Braid(ChangeSource source) {
    client = new Client(source);
  }

  /** Connects with default settings. See {@link #connect(String, SourceSettings)}. */
  public static Braid connect(String url) {
    return connect(url, SourceSettings.defaults());
  }

  /**
   * Opens a database, and blocks until it has answered. A {@code jdbc:braid:} URL is read in
   * process and an {@code http:} URL from a server, both woken by commits, and a {@code
   * jdbc:phoenix:} URL is polled through SQL.
   *
   * @throws BraidException if the URL is wrong or the database cannot be opened
   */
  public static Braid connect(String url, SourceSettings settings) {
    for (ChangeSourceProvider provider : ServiceLoader.load(ChangeSourceProvider.class)) {
      if (provider.accepts(url)) {
        return new Braid(provider.open(url));
      }
    }
    ChangeSource source = SqlSource.connect(url, settings);
    try {
      source.streams();
    } catch (SQLException e) {
      source.close();
      throw new BraidException(
          "Cannot reach the database: "
              + e.getMessage()
              + " Check the URL, and that it is running.",
          e);
    } catch (RuntimeException e) {
      source.close();
      throw e;
    }
    return new Braid(source);
  }

  /** Connects with default settings. See {@link #connect(DataSource, SourceSettings)}. */
  public static Braid connect(DataSource dataSource) {
    return connect(dataSource, SourceSettings.defaults());
  }

  /**
   * Reads Phoenix or Braid's engine by polling it through SQL. Nothing is asked of the data source
   * until a stream is read, and it is not closed by {@link #close}.
   */
  public static Braid connect(DataSource dataSource, SourceSettings settings) {
    return of(SqlSource.of(dataSource, settings));
  }

  /** Reads a source of your own, and closes it with {@link #close}. */
  public static Braid of(ChangeSource source) {
    return new Braid(source);
  }

  /**
   * The changes of one or more CDC objects, whose names resolve as in SQL. Nothing is read until a
   * subscription, which is also when an unknown name fails.
   *
   * @throws BraidException if a name is not a SQL name
   */
  public ChangeStream stream(String name, String... more) {
    try {
      List<TableName> names =
          Lists.asList(name, more).stream()
              .map(TableName::parseStream)
              .distinct()
              .sorted(Comparator.comparing(TableName::sql))
              .toList();
      return new ChangeStream(client, Selection.of(names));
    } catch (IllegalArgumentException e) {
      throw new BraidException(String.valueOf(e.getMessage()), e);
    }
  }

  /** The names of all streams, as stored. */
  public Flux<String> streams() {
    return streamNames().map(TableName::toString);
  }

  /** The names of all streams. {@link TableName#sql} spells one as {@link #stream} takes it. */
  public Flux<TableName> streamNames() {
    return client.once(() -> client.source().streams()).flatMapIterable(names -> names);
  }

  /**
   * Completes when each worker and subscriber that this connection has at the subscription has
   * dealt with every change committed before it. A worker has when {@link Worker#caughtUp} says so,
   * and a subscriber when {@code onNext} has returned for the last of them. After the timeout, it
   * fails with a {@link BraidException} that names who is behind.
   */
  public Mono<Void> caughtUp(Duration timeout) {
    return Mono.defer(() -> CatchUp.of(client.users(), timeout));
  }

  /**
   * Stops this connection's workers as {@link Worker#stop} does, giving their handlers ten seconds,
   * and fails its subscriptions. It blocks until the workers have stopped.
   */
  @Override
  public void close() {
    client.close();
  }
}
