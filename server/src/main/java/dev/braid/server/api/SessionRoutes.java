package dev.braid.server.api;

import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.engine.remote.HostedSession;
import dev.braid.engine.remote.HttpSession;
import dev.braid.engine.session.EmbeddedSession;
import dev.braid.server.http.Access;
import dev.braid.server.http.Exchange;
import dev.braid.server.http.Refusal;
import dev.braid.server.http.Route;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The JDBC driver's routes. A session lasts as long as the reply that opened it. */
final class SessionRoutes {
  private final String url;
  private final Map<String, HostedSession> sessions = new ConcurrentHashMap<>();

  SessionRoutes(String url, MeterRegistry meters) {
    this.url = url;
    Gauge.builder("braid.sql.sessions", sessions::size).register(meters);
  }

  List<Route> routes() {
    return List.of(
        WireRoute.open(HttpSession.OPEN_PATH, this::open),
        WireRoute.call(HttpSession.CALL_PATH, this::call),
        WireRoute.call(HttpSession.CANCEL_PATH, this::cancel));
  }

  private Mono<Void> open(Exchange exchange, ByteCursor request) {
    String id = UUID.fromString(request.text()).toString();
    return Mono.using(
        () -> register(id),
        session -> new WireReply(exchange).signal(Flux.just(true)),
        session -> exchange.threads().schedule(() -> end(id, session)));
  }

  private HostedSession register(String id) throws SQLException {
    HostedSession session = new HostedSession(EmbeddedSession.openForClient(url));
    if (sessions.putIfAbsent(id, session) != null) {
      session.close();
      throw Refusal.malformed("A session with this id is open.");
    }
    return session;
  }

  private void end(String id, HostedSession session) {
    sessions.remove(id);
    session.close();
  }

  private ByteSink call(Exchange exchange, ByteCursor request) {
    return session(request).answer(request, exchange.access() == Access.WRITE);
  }

  private ByteSink cancel(Exchange exchange, ByteCursor request) {
    session(request).cancel(request.varint());
    return new ByteSink(0);
  }

  private HostedSession session(ByteCursor request) {
    HostedSession session = sessions.get(request.text());
    if (session == null) {
      throw new Refusal(
          410, "session-ended", "The server no longer has this connection. Open a new one.");
    }
    return session;
  }
}
