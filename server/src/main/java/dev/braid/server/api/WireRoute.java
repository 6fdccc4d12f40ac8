package dev.braid.server.api;

import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.wire.Problem;
import dev.braid.core.wire.Wire;
import dev.braid.server.http.Access;
import dev.braid.server.http.Exchange;
import dev.braid.server.http.Refusal;
import dev.braid.server.http.Route;
import java.sql.SQLException;
import reactor.core.publisher.Mono;

/** Makes the routes that Braid's own clients call. */
final class WireRoute {
  /** Called on a thread that may block. */
  interface Handler {
    Mono<Void> handle(Exchange exchange, ByteCursor request) throws SQLException;
  }

  private WireRoute() {}

  static Route of(String path, Handler handler) {
    return new Route(
        "POST",
        path,
        Access.READ,
        exchange ->
            exchange
                .body(Wire.MEDIA_TYPE)
                .flatMap(
                    body -> {
                      try {
                        return handler.handle(exchange, new ByteCursor(body, 0));
                      } catch (SQLException e) {
                        return Mono.error(e);
                      } catch (OutOfMemoryError e) {
                        // Reactor passes no such error on, which would leave the client waiting.
                        throw new Refusal(
                            500,
                            "out-of-memory",
                            "The server's heap is too small for the call. Send fewer rows at a time, or raise -Xmx in JAVA_OPTS.");
                      } catch (IllegalArgumentException
                          | IndexOutOfBoundsException
                          | ArithmeticException e) {
                        // The engine may have thrown this midway, so the client must not take it
                        // for harmless.
                        throw new Refusal(
                            400,
                            Problem.UNREADABLE,
                            "The body is not a call that Braid's clients make. It may have been cut short.");
                      }
                    }));
  }
}
