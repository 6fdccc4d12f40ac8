package dev.braid.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Plain requests to a server that a test has started. */
public record Http(String url, List<String> headers) {
  public static final JsonMapper JSON =
      JsonMapper.builder().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).build();
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** A whole reply. */
  public record Reply(int status, String type, String body) {
    public JsonNode json() {
      assertThat(status).as(body).isEqualTo(200);
      return JSON.readTree(body);
    }

    public void assertProblem(int expected, String... detail) {
      assertThat(status).as(body).isEqualTo(expected);
      assertThat(type).isEqualTo("application/problem+json");
      assertThat(JSON.readTree(body).get("status").intValue()).isEqualTo(expected);
      assertThat(JSON.readTree(body).get("detail").stringValue()).contains(detail);
    }
  }

  public Http(String url) {
    this(url, List.of());
  }

  public Http with(String header, String value) {
    return new Http(url, Stream.concat(headers.stream(), Stream.of(header, value)).toList());
  }

  public Reply get(String path) {
    return send(request(path));
  }

  public Reply post(String path, String json) {
    return post(path, "application/json", HttpRequest.BodyPublishers.ofString(json));
  }

  Reply post(String path, String type, HttpRequest.BodyPublisher body) {
    return send(request(path).header("Content-Type", type).POST(body));
  }

  public Reply sql(String sql, Object... params) {
    return post(
        "/v1/sql", JSON.writeValueAsString(Map.of("sql", sql, "params", Arrays.asList(params))));
  }

  /** Returns once the headers have come. */
  HttpResponse<InputStream> open(String path) throws IOException, InterruptedException {
    return CLIENT.send(request(path).build(), HttpResponse.BodyHandlers.ofInputStream());
  }

  /** The sum of the series on /metrics that start so. */
  public double meter(String series) {
    return get("/metrics")
        .body
        .lines()
        .filter(line -> line.startsWith(series))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  /** Sends a request as it is written, on a connection with little room for the reply. */
  Socket raw(String... lines) throws IOException {
    Socket socket = new Socket();
    socket.setReceiveBufferSize(4096);
    socket.connect(
        new InetSocketAddress(InetAddress.getLoopbackAddress(), URI.create(url).getPort()));
    socket.getOutputStream().write((String.join("\r\n", lines) + "\r\n\r\n").getBytes(UTF_8));
    return socket;
  }

  /** The text of the reply to {@link #raw}, up to the end of its JSON. */
  String rawReply(String... lines) throws IOException {
    try (Socket socket = raw(lines)) {
      StringBuilder text = new StringBuilder();
      for (int next; (next = socket.getInputStream().read()) >= 0 && next != '}'; ) {
        text.append((char) next);
      }
      return text.toString();
    }
  }

  private HttpRequest.Builder request(String path) {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path));
    return headers.isEmpty() ? request : request.headers(headers.toArray(String[]::new));
  }

  private static Reply send(HttpRequest.Builder request) {
    try {
      HttpResponse<String> reply =
          CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
      return new Reply(
          reply.statusCode(), reply.headers().firstValue("Content-Type").orElse(""), reply.body());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
