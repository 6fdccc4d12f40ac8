package dev.braid.server.api;

import dev.braid.engine.remote.HostedSession;
import dev.braid.engine.session.EmbeddedSession;
import dev.braid.engine.session.Prepared;
import dev.braid.engine.session.Result;
import dev.braid.engine.session.ResultColumn;
import dev.braid.engine.session.Rows;
import dev.braid.engine.session.Session;
import dev.braid.server.http.Access;
import dev.braid.server.http.Exchange;
import dev.braid.server.http.JsonBody;
import dev.braid.server.http.Refusal;
import dev.braid.server.http.Route;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.ByteArrayOutputStream;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import reactor.core.publisher.Mono;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** {@code POST /v1/sql}: one statement, in a commit of its own. Rows are read as they are sent. */
final class SqlRoute {
  private static final int PIECE_BYTES = 64 << 10;

  private final String url;
  private final Counter statements;

  SqlRoute(String url, MeterRegistry meters) {
    this.url = url;
    this.statements = meters.counter("braid.sql.requests");
  }

  List<Route> routes() {
    return List.of(
        new Route(
            "POST",
            "/v1/sql",
            Access.READ,
            exchange ->
                exchange
                    .body(Exchange.JSON)
                    .flatMap(body -> Exchange.attempt(() -> run(exchange, body)))
                    .flatMap(reply -> reply)));
  }

  private Mono<Void> run(Exchange exchange, byte[] body) {
    JsonNode request = JsonBody.read(body, "sql", "params");
    if (!request.path("sql").isString()) {
      throw Refusal.malformed("The body needs \"sql\", a string with one statement.");
    }
    statements.increment();
    return Mono.usingWhen(
        Mono.fromCallable(() -> EmbeddedSession.openForClient(url)),
        session ->
            Exchange.attempt(() -> execute(session, request, exchange.access()))
                .flatMap(result -> send(exchange, result)),
        session ->
            exchange.blocking(
                () -> {
                  session.close();
                  return true;
                }));
  }

  private static Result execute(Session session, JsonNode request, Access access)
      throws SQLException {
    Prepared statement = session.prepare(request.get("sql").stringValue());
    if (access != Access.WRITE) {
      HostedSession.requireReadOnly(statement);
    }
    return statement.execute(JsonParameters.read(request.path("params"), statement));
  }

  private static Mono<Void> send(Exchange exchange, Result result) {
    if (result instanceof Result.Count count) {
      return exchange.reply(
          Exchange.JSON,
          JsonMapper.shared().writeValueAsBytes(Map.of("update_count", count.rows())));
    }
    Pieces pieces = new Pieces((Rows) result);
    return Exchange.attempt(pieces::next)
        .flatMap(
            first ->
                pieces.complete
                    ? exchange.reply(Exchange.JSON, first)
                    : exchange
                        .begin(Exchange.JSON)
                        .then(Mono.defer(() -> exchange.write(first)))
                        .thenMany(
                            exchange
                                .blocking(pieces::next)
                                .flatMap(exchange::write)
                                .repeat(() -> !pieces.complete))
                        .then());
  }

  /** A result's JSON, a piece at a time. */
  private static final class Pieces {
    private final Rows rows;
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final JsonGenerator json = JsonMapper.shared().createGenerator(bytes);
    private volatile boolean complete;

    Pieces(Rows rows) {
      this.rows = rows;
      json.writeStartObject().writeArrayPropertyStart("columns");
      rows.columns().forEach(column -> json.writeString(column.label()));
      json.writeEndArray().writeArrayPropertyStart("types");
      rows.columns().forEach(column -> json.writeString(column.type().toString()));
      json.writeEndArray().writeArrayPropertyStart("rows");
    }

    byte[] next() throws SQLException {
      List<ResultColumn> columns = rows.columns();
      while (bytes.size() < PIECE_BYTES && !complete) {
        if (rows.next()) {
          json.writeStartArray();
          for (int i = 0; i < columns.size(); i++) {
            columns.get(i).type().writeJson(rows.get(i), json);
          }
          json.writeEndArray();
        } else {
          json.writeEndArray().writeEndObject().close();
          complete = true;
        }
      }
      byte[] piece = bytes.toByteArray();
      bytes.reset();
      return piece;
    }
  }
}
