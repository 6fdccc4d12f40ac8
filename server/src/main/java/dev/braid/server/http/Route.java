package dev.braid.server.http;

import java.util.function.Function;
import java.util.regex.Pattern;
import reactor.core.publisher.Mono;

/**
 * A method and a path, and what answers them.
 *
 * @param path may have one {@code {name}} for a segment
 * @param handler called on an event loop; it may throw
 */
public record Route(
    String method, String path, Access needs, Function<Exchange, Mono<Void>> handler) {
  Pattern pattern() {
    return Pattern.compile(path.replace("{name}", "([^/]+)"));
  }
}
