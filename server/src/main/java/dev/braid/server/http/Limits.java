package dev.braid.server.http;

import dev.braid.core.wire.Wire;
import java.time.Duration;

/**
 * How much a client may cost. Tests lower these.
 *
 * @param connections open at once
 * @param stall how long a client may take to accept one write, or to send more of its request. A
 *     connection with no request is kept for three times as long.
 * @param bodyBytes of all the requests that are in hand
 */
public record Limits(int connections, Duration stall, long bodyBytes) {
  public static Limits standard() {
    return new Limits(
        4096,
        Duration.ofSeconds(20),
        Math.max(Wire.MAX_REQUEST_BYTES, Runtime.getRuntime().maxMemory() / 8));
  }
}
