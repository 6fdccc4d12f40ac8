package dev.braid.server.api;

import dev.braid.core.BraidException;
import dev.braid.core.source.ChangeSource;
import dev.braid.engine.database.Database;
import dev.braid.engine.source.EmbeddedSourceProvider;
import dev.braid.reactor.Braid;
import dev.braid.server.console.Console;
import dev.braid.server.console.Source;
import dev.braid.server.http.Binding;
import dev.braid.server.http.Limits;
import dev.braid.server.http.Listener;
import dev.braid.server.http.Route;
import dev.braid.server.stream.StreamMeters;
import dev.braid.server.stream.StreamRoutes;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;

/** A database, served over HTTP. */
public final class Server implements AutoCloseable {

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Braid braid;
  private final Database database;
  private final Console console;
  private final Listener listener;

  /**
   * Opens a database of the embedded engine, and starts to listen.
   *
   * @throws BraidException if either fails
   */
  public Server(String url, Binding binding, Limits limits) {
    ChangeSource source = new EmbeddedSourceProvider().open(url);
    braid = Braid.of(source);
    database = Database.open(url);
    StreamMeters meters = new StreamMeters(database, registry);
    StreamRoutes streams = new StreamRoutes(database, braid, meters);
    List<Route> routes = new ArrayList<>(streams.routes());
    routes.addAll(new SourceRoutes(source, meters).routes());
    routes.addAll(new SessionRoutes(url, registry).routes());
    routes.addAll(new SqlRoute(url, registry).routes());
    routes.addAll(new Monitoring(database, registry, meters).routes());
    console = new Console(Source.of(braid, url, true), Clock.systemUTC());
    routes.addAll(console.routes());
    try {
      listener = new Listener(binding, limits, routes);
    } catch (RuntimeException e) {
      release();
      throw e;
    }
    Gauge.builder("braid.http.connections", listener::connections).register(registry);
    Gauge.builder("braid.sse.clients", streams::eventClients).register(registry);
    new JvmMemoryMetrics().bindTo(registry);
  }

  /** Such as {@code http://127.0.0.1:8765}. */
  public String url() {
    return listener.url();
  }

  public int port() {
    return listener.port();
  }

  /** Lets the requests in hand finish, rolls back open transactions, and closes the database. */
  @Override
  public void close() {
    try {
      listener.close();
    } finally {
      release();
    }
  }

  private void release() {
    console.stop();
    registry.close();
    braid.close();
    database.close();
  }
}
