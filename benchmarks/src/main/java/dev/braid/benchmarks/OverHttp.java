package dev.braid.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.server.command.Main;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;

/** Clients of {@code braid serve}, which runs in another process with a 512 MB heap. */
final class OverHttp implements AutoCloseable {
  private static final int EVENTS = 1_000_000;
  private static final int CLIENTS = 1_000;
  private static final int COMMITS = 500;
  private static final long PACE = TimeUnit.MILLISECONDS.toNanos(10);

  private final Process server;
  private final String url;

  /** Serves a directory beside that of a database. */
  private OverHttp(String beside) throws IOException {
    server =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "serve",
                "--port=0",
                "--data=" + beside.substring("jdbc:braid:file:".length()) + "-served")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String line = server.inputReader(UTF_8).readLine();
    checkState(line != null, "The server did not start.");
    url = line.substring(line.lastIndexOf(' ') + 1);
  }

  static void catchUp(String local) throws Exception {
    try (OverHttp http = new OverHttp(local);
        Orders orders = http.orders();
        Braid braid = Braid.connect(http.url)) {
      orders.write(EVENTS);
      ChangeStream stream = braid.stream(orders.stream).untilNow();
      Report.compare(
          "events/s",
          ImmutableMap.of(
              "`events()` over HTTP", CatchUp.rate(orders, tally -> CatchUp.events(stream, tally)),
              "`process()` over HTTP",
                  CatchUp.rate(orders, tally -> CatchUp.process(stream, tally)),
              "SSE",
                  () ->
                      EVENTS
                          / Report.seconds(
                              () -> {
                                try (EventClients client =
                                    new EventClients(http.url, orders.stream, 1)) {
                                  client.readUpTo(EVENTS, lsn -> {});
                                }
                              })));
    }
  }

  static void writes(String local) throws Exception {
    try (OverHttp http = new OverHttp(local)) {
      Report.compare(
          "rows/s",
          ImmutableMap.of(
              "durable batches in process", () -> Writes.rate(local, true),
              "durable batches over HTTP", () -> Writes.rate("jdbc:braid:" + http.url, true)));
    }
  }

  /** Single-row commits at 100 a second, timed from before the write to each client. */
  static void liveClients(String local) throws Exception {
    try (OverHttp http = new OverHttp(local);
        Orders orders = http.orders();
        EventClients clients = new EventClients(http.url, orders.stream, CLIENTS)) {
      Report.compare("ms", Map.of("commit to 1,000 SSE clients, p99", () -> p99(orders, clients)));
    }
  }

  private static double p99(Orders orders, EventClients clients) throws Exception {
    long before = orders.written.rows();
    long start = System.nanoTime() + PACE;
    FutureTask<Boolean> writes =
        new FutureTask<>(
            () -> {
              for (int i = 0; i < COMMITS; i++) {
                for (long wait; (wait = start + i * PACE - System.nanoTime()) > 0; ) {
                  LockSupport.parkNanos(wait);
                }
                orders.add(i, i);
                orders.commit();
              }
              return true;
            });
    new Thread(writes).start();
    Histogram nanos = new Histogram(3);
    // Timed from when a commit was due, so that a writer that falls behind counts against it.
    clients.readUpTo(
        before + COMMITS,
        lsn -> nanos.recordValue(System.nanoTime() - start - (lsn - before - 1) * PACE));
    writes.get();
    return nanos.getValueAtPercentile(99) / 1e6;
  }

  private Orders orders() throws SQLException {
    return new Orders("jdbc:braid:" + url, "orders", true, 1);
  }

  @Override
  public void close() {
    server.destroy();
    server.onExit().join();
  }
}
