package dev.braid.server.stream;

import com.google.common.primitives.Longs;
import dev.braid.core.StreamReplacedException;
import dev.braid.core.UnknownStreamException;
import dev.braid.core.wire.Problem;
import dev.braid.engine.database.Database;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.reactor.Braid;
import dev.braid.server.http.Access;
import dev.braid.server.http.Exchange;
import dev.braid.server.http.JsonBody;
import dev.braid.server.http.Refusal;
import dev.braid.server.http.Route;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The routes under {@code /v1/streams}, for change streams and CDC objects alike. */
public final class StreamRoutes {
  private final Database database;
  private final Braid braid;
  private final StreamMeters meters;
  private final Turns turns = new Turns();
  private final Tails tails = new Tails();

  /** The SDK must read the same database. */
  public StreamRoutes(Database database, Braid braid, StreamMeters meters) {
    this.database = database;
    this.braid = braid;
    this.meters = meters;
  }

  public List<Route> routes() {
    return List.of(
        route("GET", "poll", this::poll),
        route("POST", "commit", this::commit),
        route("GET", "events", this::events));
  }

  public int eventClients() {
    return tails.clients();
  }

  private Route route(
      String method, String action, BiFunction<Exchange, ServedStream, Mono<Void>> handler) {
    return new Route(
        method,
        "/v1/streams/{name}/" + action,
        Access.READ,
        exchange ->
            exchange
                .blocking(
                    () -> handler.apply(exchange, new ServedStream(database, braid, exchange)))
                .flatMap(reply -> reply)
                .onErrorMap(StreamRoutes::translate));
  }

  private Mono<Void> poll(Exchange exchange, ServedStream stream) {
    return new Poll(exchange, stream, turns, meters.sent(stream.name(), "poll")).answer();
  }

  private Mono<Void> commit(Exchange exchange, ServedStream stream) {
    return exchange
        .body(Exchange.JSON)
        .flatMap(
            body -> {
              JsonNode request = JsonBody.read(body, "group", "lsn");
              if (!request.path("group").isString()) {
                throw Refusal.malformed("The body needs \"group\", the name that is polled with.");
              }
              long committed =
                  stream
                      .consumption()
                      .commitFrom(
                          request.get("group").stringValue(),
                          0,
                          stream.seenLsn(request.path("lsn").toString(), "\"lsn\""));
              return exchange.reply(
                  Exchange.JSON,
                  JsonMapper.shared().writeValueAsBytes(Map.of("committed_lsn", committed)));
            });
  }

  private Mono<Void> events(Exchange exchange, ServedStream stream) {
    EventFeed feed = new EventFeed(exchange, stream, turns, meters.sent(stream.name(), "sse"));
    return Mono.using(
            () -> tails.acquire(stream),
            feed::send,
            tail -> exchange.threads().schedule(() -> tails.release(stream)))
        .subscribeOn(exchange.threads());
  }

  /** Reads the lsn that stands at a place in a request. */
  static long lsn(String text, String place) {
    Long lsn = Longs.tryParse(text);
    if (lsn == null || lsn < 0) {
      throw Refusal.malformed(place + " must be the lsn of an event, a whole number.");
    }
    return lsn;
  }

  /** Words a failure for a client that has neither SQL nor the SDK at hand. */
  static Throwable translate(Throwable failure) {
    if (failure instanceof StreamReplacedException
        || failure.getCause() instanceof StreamReplacedException) {
      return new Refusal(
          410,
          Problem.STREAM_REPLACED,
          "The stream that was being read was dropped, and its unread changes are gone. To read a new one of that name, ask with no ack, from or Last-Event-ID."
              + " A group of a CDC object or of * must first be moved with ALTER CONSUMER GROUP ... SEEK, or dropped.");
    } else if (failure instanceof EngineException engine
        && ErrorCode.GROUP_UNDEFINED.matches(engine)) {
      return new Refusal(404, "unknown-group", engine.problem());
    }
    return failure instanceof EngineException engine && ErrorCode.TABLE_UNDEFINED.matches(engine)
        ? new UnknownStreamException(engine.problem())
        : failure;
  }
}
