package dev.braid.delivery.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A real receiver on loopback, which answers by a script and then accepts. */
public final class Inbox implements AutoCloseable {
  /** In a script, no answer at all. */
  static final int HANG = 0;

  public record Post(String path, HttpHeaders headers, String body, int status) {
    public String id() {
      return header("webhook-id");
    }

    String header(String name) {
      return headers.firstValue(name).orElseThrow();
    }

    List<JsonNode> events() {
      return List.copyOf(JsonMapper.shared().readTree(body).get("events").values());
    }
  }

  public final List<Post> posts = new CopyOnWriteArrayList<>();
  final Queue<Integer> script = new ConcurrentLinkedQueue<>();
  volatile int otherwise = 204;
  volatile String retryAfter = "0";
  private final HttpServer server;

  public Inbox() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::answer);
    server.start();
  }

  private void answer(HttpExchange exchange) throws IOException {
    String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    int status = Objects.requireNonNullElse(script.poll(), otherwise);
    posts.add(
        new Post(
            exchange.getRequestURI().toString(),
            HttpHeaders.of(exchange.getRequestHeaders(), (name, value) -> true),
            body,
            status));
    if (status != HANG) {
      exchange.getResponseHeaders().add("Retry-After", retryAfter);
      exchange.getResponseHeaders().add("Location", "/moved");
      exchange.sendResponseHeaders(status, -1);
      exchange.close();
    }
  }

  public int port() {
    return server.getAddress().getPort();
  }

  public String url() {
    return "http://127.0.0.1:" + port() + "/hook";
  }

  /** The accepted events as "id=value", oldest first. */
  List<String> accepted() {
    return posts.stream()
        .filter(post -> post.status() / 100 == 2)
        .flatMap(post -> post.events().stream())
        .map(event -> event.get("key").get("ID") + "=" + event.path("after").path("V").asString(""))
        .toList();
  }

  List<String> awaitAccepted(int events) {
    await()
        .atMost(Duration.ofSeconds(40))
        .pollInterval(Duration.ofMillis(20))
        .until(() -> accepted().size() >= events);
    return accepted();
  }

  void awaitPosts(int count) {
    await()
        .atMost(Duration.ofSeconds(40))
        .pollInterval(Duration.ofMillis(20))
        .until(() -> posts.size() >= count);
  }

  /**
   * Has the reference library check every request, and checks that an id always came with one body.
   */
  public void verify(String secret) throws Exception {
    Map<String, String> bodies = new HashMap<>();
    for (Post post : posts) {
      new com.standardwebhooks.Webhook(secret).verify(post.body(), post.headers().map());
      assertThat(post.header("X-Idempotency-Key")).isEqualTo(post.id()).doesNotContain(".");
      assertThat(post.header("Content-Length"))
          .isEqualTo(Integer.toString(post.body().getBytes(UTF_8).length));
      assertThat(bodies.computeIfAbsent(post.id(), id -> post.body()).equals(post.body())).isTrue();
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
