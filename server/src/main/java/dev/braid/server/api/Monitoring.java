package dev.braid.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.braid.engine.database.Database;
import dev.braid.server.http.Access;
import dev.braid.server.http.Exchange;
import dev.braid.server.http.Route;
import dev.braid.server.stream.StreamMeters;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.LinkedHashMap;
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
    Map<String, Object> health = new LinkedHashMap<>();
    // A delivery that fails is no reason to take the database out of service, so the answer is
    // still 200.
    Map<String, String> failing = streams.failingDeliveries();
    health.put("status", failing.isEmpty() ? "UP" : "DEGRADED");
    if (access != Access.NONE) {
      health.put("old_changes_held_by", streams.holders());
      if (!failing.isEmpty()) {
        health.put("failing_deliveries", failing);
      }
    }
    return JsonMapper.shared().writeValueAsBytes(health);
  }
}
