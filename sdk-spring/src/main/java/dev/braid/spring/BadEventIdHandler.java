package dev.braid.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.springframework.core.Ordered;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebExceptionHandler;
import reactor.core.publisher.Mono;

/** Tells a client what is wrong with its id, which Boot's error page would leave out. */
final class BadEventIdHandler implements WebExceptionHandler, Ordered {
  private static final int BEFORE_ERROR_PAGE = -2;

  @Override
  public Mono<Void> handle(ServerWebExchange exchange, Throwable failure) {
    ServerHttpResponse response = exchange.getResponse();
    if (!(failure instanceof BadEventId bad) || response.isCommitted()) {
      return Mono.error(failure);
    }
    response.setStatusCode(bad.getStatusCode());
    response.getHeaders().setContentType(MediaType.TEXT_PLAIN);
    return response.writeWith(
        Mono.fromSupplier(
            () -> response.bufferFactory().wrap((bad.getReason() + "\n").getBytes(UTF_8))));
  }

  @Override
  public int getOrder() {
    return BEFORE_ERROR_PAGE;
  }
}
