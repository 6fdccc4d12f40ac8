package dev.braid.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.braid.core.BraidException;
import dev.braid.core.source.ChangeSource;
import dev.braid.engine.source.EmbeddedSourceProvider;
import dev.braid.server.http.Access;
import dev.braid.server.http.Binding;
import dev.braid.server.http.Limits;
import dev.braid.server.http.Listener;
import dev.braid.server.http.Route;
import io.micrometer.core.instrument.Gauge;
import java.util.ArrayList;
import java.util.List;

/** A database, served over HTTP. */
public final class Server implements AutoCloseable {
  private final ChangeSource source;
  private final Monitoring monitoring;
  private final Listener listener;

  /**
   * Opens a database of the embedded engine, and starts to listen.
   *
   * @throws BraidException if either fails
   */
  public Server(String url, Binding binding, Limits limits) {
    source = new EmbeddedSourceProvider().open(url);
    monitoring = new Monitoring(source);
    try {
      List<Route> routes = new ArrayList<>(new SqlRoute(url, monitoring.meters()).routes());
      routes.addAll(new SessionRoutes(url, monitoring.meters()).routes());
      routes.addAll(new SourceRoutes(source, monitoring.meters()).routes());
      routes.addAll(monitoring.routes());
      routes.add(
          new Route(
              "GET",
              "/",
              Access.NONE,
              exchange ->
                  exchange.reply(
                      "text/plain; charset=utf-8",
                      "Braid is running. See /health, /metrics and /v1/sql.\n".getBytes(UTF_8))));
      listener = new Listener(binding, limits, routes);
    } catch (RuntimeException e) {
      release();
      throw e;
    }
    Gauge.builder("braid.http.connections", listener::connections).register(monitoring.meters());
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
    monitoring.meters().close();
    source.close();
  }
}
