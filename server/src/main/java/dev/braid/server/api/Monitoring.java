package dev.braid.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import dev.braid.engine.database.Database;
import dev.braid.server.http.Access;
import dev.braid.server.http.Exchange;
import dev.braid.server.http.Route;
import dev.braid.server.stream.StreamMeters;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** Health and metrics. */
record Monitoring(Database database, PrometheusMeterRegistry registry, StreamMeters streams) {
  List<Route> routes() {
    return List.of(
        new Route(
            "GET",
            "/health",
            Access.NONE,
            exchange ->
                exchange
                    .blocking(() -> health(exchange.access()))
                    .flatMap(json -> exchange.reply(Exchange.JSON, json))),
        new Route(
            "GET",
            "/metrics",
            Access.READ,
            exchange ->
                exchange
                    .blocking(() -> streams.scrape(registry::scrape).getBytes(UTF_8))
                    .flatMap(
                        text -> exchange.reply("text/plain; version=0.0.4; charset=utf-8", text))));
  }

  /** A load balancer needs no token, and learns no names. */
  private byte[] health(Access access) {
    // This fails once the database is closed or cannot write.
    var unused = database.resolved();
    return JsonMapper.shared()
        .writeValueAsBytes(
            access == Access.NONE
                ? Map.of("status", "UP")
                : ImmutableMap.of("status", "UP", "old_changes_held_by", streams.holders()));
  }
}
