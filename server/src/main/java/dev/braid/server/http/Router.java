package dev.braid.server.http;

import com.google.common.collect.Maps;
import dev.braid.core.wire.Problem;
import io.netty.channel.ChannelException;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import reactor.core.publisher.Mono;
import reactor.netty.channel.AbortedException;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/** Takes a request past the guard to its route, and turns any failure into a problem. */
final class Router {
  private final Map<Route, Pattern> routes;
  private final Guard guard;
  private final Exchange.Shared shared;

  Router(List<Route> routes, Guard guard, Exchange.Shared shared) {
    this.routes = Maps.toMap(routes, Route::pattern);
    this.guard = guard;
    this.shared = shared;
  }

  Mono<Void> handle(HttpServerRequest request, HttpServerResponse response) {
    response.header("Cache-Control", "no-store").header("X-Content-Type-Options", "nosniff");
    return Mono.defer(() -> route(request, response))
        .onErrorResume(failure -> fail(response, failure));
  }

  private Mono<Void> route(HttpServerRequest request, HttpServerResponse response) {
    String path = new QueryStringDecoder(request.uri()).rawPath();
    for (Map.Entry<Route, Pattern> candidate : routes.entrySet()) {
      Matcher match = candidate.getValue().matcher(path);
      if (match.matches()) {
        Route route = candidate.getKey();
        Access access = guard.admit(request.requestHeaders(), route.needs());
        // Load balancers probe with HEAD. Elsewhere it would commit, or hold a reply open.
        boolean probe = route.needs() == Access.NONE && request.method().name().equals("HEAD");
        if (!probe && !request.method().name().equals(route.method())) {
          response.header("Allow", route.method());
          throw new Refusal(405, "method", "This route takes " + route.method() + ".");
        }
        Exchange exchange =
            new Exchange(
                request, response, shared, access, match.groupCount() == 0 ? "" : match.group(1));
        return Mono.using(() -> exchange, route.handler(), Exchange::release);
      }
    }
    guard.admit(request.requestHeaders(), Access.READ);
    throw new Refusal(
        404,
        "no-route",
        "There is no such route. See /v1/sql, /v1/streams/NAME/poll, /health and /metrics.");
  }

  /** A reply that has begun is broken off, so that it cannot pass for a whole one. */
  static Mono<Void> fail(HttpServerResponse response, Throwable failure) {
    boolean clientGone =
        failure instanceof IOException
            || failure instanceof AbortedException
            || failure instanceof ChannelException;
    Problem problem = clientGone ? null : Refusal.explain(failure);
    if (problem == null || response.hasSentHeaders()) {
      response.withConnection(
          connection -> {
            var unused = connection.channel().close();
          });
      return Mono.never();
    }
    if (problem.status() == 401) {
      response.header("WWW-Authenticate", "Bearer");
    }

    return response
        .status(problem.status())
        .header("Content-Type", Problem.MEDIA_TYPE)
        .sendByteArray(Mono.just(Refusal.toJson(problem)))
        .then();
  }
}
