package dev.braid.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.braid.core.schema.TableName;
import dev.braid.core.source.ChangeSource;
import dev.braid.server.http.Access;
import dev.braid.server.http.Exchange;
import dev.braid.server.http.Route;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** Health and meters. */
final class Monitoring {
  private final ChangeSource source;
  private final PrometheusMeterRegistry meters =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  Monitoring(ChangeSource source) {
    this.source = source;
    new JvmMemoryMetrics().bindTo(meters);
  }

  /** Counts the events that went to consumers by one way, such as "sse". */
  static void countSent(MeterRegistry meters, TableName stream, String via, int events) {
    if (events > 0) {
      meters
          .counter(
              "braid.cdc.events.sent",
              "tenant",
              stream.schema(),
              "stream",
              stream.name(),
              "via",
              via)
          .increment(events);
    }
  }

  MeterRegistry meters() {
    return meters;
  }

  List<Route> routes() {
    return List.of(
        new Route(
            "GET",
            "/health",
            Access.NONE,
            exchange ->
                exchange
                    .blocking(this::health)
                    .flatMap(json -> exchange.reply(Exchange.JSON, json))),
        new Route(
            "GET",
            "/metrics",
            Access.READ,
            exchange ->
                exchange
                    .blocking(() -> meters.scrape().getBytes(UTF_8))
                    .flatMap(
                        text -> exchange.reply("text/plain; version=0.0.4; charset=utf-8", text))));
  }

  private byte[] health() throws SQLException {
    source.streams();
    return JsonMapper.shared().writeValueAsBytes(Map.of("status", "UP"));
  }
}
