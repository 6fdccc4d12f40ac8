package dev.braid.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A client of server-sent events. */
public final class Events implements AutoCloseable {
  public record Event(String kind, String id, JsonNode data) {}

  private final InputStream body;
  private final BufferedReader lines;

  public Events(Http http, String path) throws IOException, InterruptedException {
    HttpResponse<InputStream> reply = http.open(path);
    assertThat(reply.statusCode()).isEqualTo(200);
    assertThat(reply.headers().firstValue("Content-Type").orElseThrow())
        .startsWith("text/event-stream");
    body = reply.body();
    lines = new BufferedReader(new InputStreamReader(body, UTF_8));
  }

  /** Null at the end. */
  public Event next() throws IOException {
    Map<String, String> fields = new HashMap<>();
    for (String line; (line = lines.readLine()) != null; ) {
      if (!line.isEmpty()) {
        fields.put(line.substring(0, line.indexOf(':')), line.substring(line.indexOf(':') + 2));
      } else if (fields.containsKey("data")) {
        return new Event(
            fields.get("event"), fields.get("id"), Http.JSON.readTree(fields.get("data")));
      }
    }
    return null;
  }

  /** Checks that the next events are the changes with these lsns. */
  void expect(long first, long last) throws IOException {
    for (long lsn = first; lsn <= last; lsn++) {
      Event event = next();
      assertThat(event.kind + " " + event.id + " " + event.data.get("lsn"))
          .isEqualTo("change " + lsn + " " + lsn);
    }
  }

  @Override
  public void close() throws IOException {
    body.close();
  }
}
