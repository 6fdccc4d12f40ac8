package dev.braid.server.http;

import static com.google.common.base.Preconditions.checkArgument;

import dev.braid.core.wire.Endpoint;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/**
 * Where a server listens, and whom it lets in.
 *
 * @param port 0 for any that is free
 * @param tls null for plain HTTP
 */
public record Binding(InetAddress address, int port, Tokens tokens, @Nullable Tls tls) {
  public Binding {
    checkArgument(port >= 0 && port <= 0xFFFF, "The port must be between 0 and 65535.");
    checkArgument(
        address.isLoopbackAddress() || tokens.areRequired(),
        "Other machines can reach %s, so the server needs a token. Give --token-file, or set %s.",
        address.getHostAddress(),
        Endpoint.TOKEN_VARIABLE);
  }

  /** This machine alone, with no token. */
  public static Binding loopback(int port) {
    return new Binding(InetAddress.getLoopbackAddress(), port, new Tokens(null, null), null);
  }
}
