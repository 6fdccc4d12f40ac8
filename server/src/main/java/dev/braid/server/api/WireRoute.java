package dev.braid.server.api;

import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.wire.Problem;
import dev.braid.core.wire.Wire;
import dev.braid.server.http.Access;
import dev.braid.server.http.Exchange;
import dev.braid.server.http.Refusal;
import dev.braid.server.http.Route;
import java.sql.SQLException;
import java.util.function.BiFunction;
import reactor.core.publisher.Mono;

/** Makes the routes that Braid's own clients call. */
final class WireRoute {
  /** Called on a thread that may block. */
  interface Handler<T> {
    T handle(Exchange exchange, ByteCursor request) throws SQLException;
  }

  private WireRoute() {}

  /** A route with one answer. */
  static Route call(String path, Handler<ByteSink> handler) {
    return route(
        path,
        (exchange, body) -> new WireReply(exchange).answer(() -> run(handler, exchange, body)));
  }

  /** A route whose reply stays open. */
  static Route open(String path, Handler<Mono<Void>> handler) {
    return route(
        path,
        (exchange, body) ->
            Exchange.attempt(() -> run(handler, exchange, body)).flatMap(reply -> reply));
  }

  private static Route route(String path, BiFunction<Exchange, byte[], Mono<Void>> reply) {
    return new Route(
        "POST",
        path,
        Access.READ,
        exchange -> exchange.body(Wire.MEDIA_TYPE).flatMap(body -> reply.apply(exchange, body)));
  }

  private static <T> T run(Handler<T> handler, Exchange exchange, byte[] body) throws SQLException {
    try {
      return handler.handle(exchange, new ByteCursor(body, 0));
    } catch (IllegalArgumentException | IndexOutOfBoundsException | ArithmeticException e) {
      // The engine may have thrown this midway, so the client must not take it for harmless.
      throw new Refusal(
          400,
          Problem.UNREADABLE,
          "The body is not a call that Braid's clients make. It may have been cut short.");
    }
  }
}
