package dev.braid.benchmarks.soak;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.UpdateRowsEventData;
import com.github.shyiko.mysql.binlog.event.WriteRowsEventData;
import com.sun.net.httpserver.HttpServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Serializable;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The far ends of the outputs, none of which is Braid's. They run until their JVM ends. */
final class Receivers {
  private static final JsonMapper JSON = JsonMapper.shared();

  /** Longer than the time between two heartbeats. */
  private static final Duration SILENCE = Duration.ofSeconds(12);

  private Receivers() {}

  /** Returns the port. */
  static int webhook(Ledger ledger) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          JSON.readTree(exchange.getRequestBody().readAllBytes())
              .path("events")
              .forEach(ledger::enter);
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    server.setExecutor(Executors.newCachedThreadPool());
    server.start();
    return server.getAddress().getPort();
  }

  /** Connects again with the last id whenever the reply breaks off or falls silent. */
  static void events(String url, Ledger ledger) throws InterruptedException {
    String last = "";
    while (true) {
      try {
        URLConnection request =
            URI.create(url + "/v1/streams/" + Workload.STREAM + "/events")
                .toURL()
                .openConnection(Proxy.NO_PROXY);
        request.setReadTimeout((int) SILENCE.toMillis());
        if (!last.isEmpty()) {
          request.setRequestProperty("Last-Event-ID", last);
        }
        try (BufferedReader lines =
            new BufferedReader(new InputStreamReader(request.getInputStream(), UTF_8))) {
          String data = "";
          for (String line; (line = lines.readLine()) != null; ) {
            if (line.startsWith("data: ")) {
              data = line.substring("data: ".length());
            } else if (line.isEmpty() && !data.isEmpty()) {
              JsonNode event = JSON.readTree(data);
              checkState(event.has("lsn"), "SSE sent %s.", data);
              ledger.enter(event);
              last = event.path("lsn").asString();
              data = "";
            }
          }
        }
      } catch (IOException e) {
        Thread.sleep(250);
      }
    }
  }

  static void kafka(String brokers, String topic, Ledger ledger) {
    try (KafkaConsumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers",
                brokers,
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "earliest",
                "allow.auto.create.topics",
                false,
                "fetch.min.bytes",
                1 << 20),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer())) {
      consumer.assign(List.of(new TopicPartition(topic, 0)));
      while (true) {
        consumer
            .poll(Duration.ofSeconds(1))
            .forEach(message -> ledger.enter(JSON.readTree(message.value())));
      }
    }
  }

  static void binlog(int port, String user, String password, Ledger ledger) throws IOException {
    BinaryLogClient client = new BinaryLogClient("127.0.0.1", port, user, password);
    client.setKeepAlive(false);
    client.setBinlogFilename("binlog.000001");
    Consumer<Serializable[]> rows = row -> ledger.enter((Integer) row[0], (Long) row[1]);
    client.registerEventListener(
        event -> {
          if (event.getData() instanceof WriteRowsEventData inserts) {
            inserts.getRows().forEach(rows);
          } else if (event.getData() instanceof UpdateRowsEventData updates) {
            updates.getRows().forEach(update -> rows.accept(update.getValue()));
          }
        });
    client.connect();
  }
}
