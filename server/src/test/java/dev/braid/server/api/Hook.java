package dev.braid.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;

/** A webhook's receiver on loopback. */
public final class Hook implements AutoCloseable {
  /** One request. */
  public record Post(String id, String timestamp, String signature, String body) {
    public boolean isSignedWith(byte[] key) {
      return signature.equals(
          "v1,"
              + Base64.getEncoder()
                  .encodeToString(
                      Hashing.hmacSha256(key)
                          .hashString(id + "." + timestamp + "." + body, UTF_8)
                          .asBytes()));
    }
  }

  public final List<Post> posts = new CopyOnWriteArrayList<>();
  public volatile int status = 200;
  private final HttpServer server;

  public Hook() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext(
        "/",
        exchange -> {
          UnaryOperator<String> header = exchange.getRequestHeaders()::getFirst;
          int answer = status;
          posts.add(
              new Post(
                  header.apply("webhook-id"),
                  header.apply("webhook-timestamp"),
                  header.apply("webhook-signature"),
                  new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
          exchange.sendResponseHeaders(answer, -1);
          exchange.close();
        });
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/hook";
  }

  public static byte[] keyOf(String secret) {
    return Base64.getDecoder().decode(secret.substring("whsec_".length()));
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
