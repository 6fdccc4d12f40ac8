package dev.braid.server.console;

import com.google.common.io.Resources;
import dev.braid.server.http.Exchange;
import dev.braid.server.http.Refusal;
import java.io.IOException;
import java.net.URL;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** The page's files, from the jar. They hold no data, and so need no token. */
final class Assets {
  /** Only this server's own files run or load, and no script can turn text into markup. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types 'none'";

  private static final Pattern NAME = Pattern.compile("[a-z-]+\\.([a-z]+)");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

  private Assets() {}

  static Mono<Void> send(String name, Exchange exchange) {
    Matcher parts = NAME.matcher(name);
    String type = parts.matches() ? TYPES.get(parts.group(1)) : null;
    return exchange
        .blocking(() -> read(type == null ? null : Assets.class.getResource(name)))
        .flatMap(
            bytes ->
                exchange
                    .withHeader("Content-Security-Policy", POLICY)
                    .withHeader("Referrer-Policy", "no-referrer")
                    .reply(type + "; charset=utf-8", bytes));
  }

  private static byte[] read(@Nullable URL file) throws IOException {
    if (file == null) {
      throw new Refusal(404, "no-route", "The console has no such file. It starts at /.");
    }
    return Resources.toByteArray(file);
  }
}
