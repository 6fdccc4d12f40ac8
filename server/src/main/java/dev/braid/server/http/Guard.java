package dev.braid.server.http;

import dev.braid.core.wire.Endpoint;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Decides what a request may do. With no token to ask for, it must keep out the web pages that a
 * user of this machine has open, which can send requests to loopback.
 */
final class Guard {
  private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+)");

  /** Any other name may be a stranger's, pointed at this machine. */
  private static final Pattern LOOPBACK_HOST =
      Pattern.compile("(?i)(localhost|127(\\.\\d{1,3}){3}|\\[(::|(0:){7})1])(:\\d+)?");

  private final Tokens tokens;

  Guard(Tokens tokens) {
    this.tokens = tokens;
  }

  Access admit(HttpHeaders headers, Access needed) {
    if (!tokens.areRequired()) {
      refusePages(headers, needed);
      return Access.WRITE;
    }
    String authorization = headers.get("Authorization");
    Matcher bearer = BEARER.matcher(Objects.requireNonNullElse(authorization, ""));
    Access access = bearer.matches() ? tokens.accessOf(bearer.group(1)) : Access.NONE;
    if (access == Access.NONE && (authorization != null || needed != Access.NONE)) {
      throw new Refusal(
          401,
          "unauthorized",
          (authorization == null ? "This server needs a token." : "The token is wrong.")
              + " Send 'Authorization: Bearer TOKEN'. Braid's clients take it from ?token_file=FILE in the URL, or from "
              + Endpoint.TOKEN_VARIABLE
              + ".");
    }
    return access;
  }

  private static void refusePages(HttpHeaders headers, Access needed) {
    String host = headers.get("Host", "");
    if (!LOOPBACK_HOST.matcher(host).matches()) {
      throw new Refusal(
          403,
          "foreign-host",
          "A server with no token answers only to localhost and loopback addresses in the Host header. Use one, or give the server a token.");
    }
    String origin = headers.get("Origin");
    // An image or a link sends no Origin, and a poll that it names would commit.
    boolean foreignLink =
        needed != Access.NONE && headers.get("Sec-Fetch-Site", "").endsWith("-site");
    if (foreignLink
        || (origin != null
            && !origin.equals("http://" + host)
            && !origin.equals("https://" + host))) {
      throw new Refusal(
          403, "foreign-origin", "A web page from another origin may not use this server.");
    }
  }
}
