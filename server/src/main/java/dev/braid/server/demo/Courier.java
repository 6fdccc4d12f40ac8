package dev.braid.server.demo;

import dev.braid.server.http.Access;
import dev.braid.server.http.Binding;
import dev.braid.server.http.Exchange;
import dev.braid.server.http.Limits;
import dev.braid.server.http.Listener;
import dev.braid.server.http.Route;
import java.util.List;

/** Takes the shop's webhook on a port of this machine, and accepts whatever comes. */
final class Courier implements AutoCloseable {
  private static final String PATH = "/shipments";

  private final Listener listener =
      new Listener(
          Binding.loopback(0),
          Limits.standard(),
          List.of(
              new Route(
                  "POST",
                  PATH,
                  Access.NONE,
                  exchange ->
                      exchange
                          .body(Exchange.JSON)
                          .then(exchange.reply("text/plain", new byte[0])))));

  String url() {
    return listener.url() + PATH;
  }

  @Override
  public void close() {
    listener.close();
  }
}
