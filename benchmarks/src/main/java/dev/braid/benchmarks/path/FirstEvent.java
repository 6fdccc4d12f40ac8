package dev.braid.benchmarks.path;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.braid.benchmarks.measure.Jvm;
import dev.braid.benchmarks.measure.Report;
import dev.braid.benchmarks.measure.Samples;
import dev.braid.benchmarks.workload.Order;
import dev.braid.benchmarks.workload.Orders;
import dev.braid.core.ChangeEvent;
import dev.braid.reactor.Braid;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;

/** From the start of a JVM that opens the engine and creates a table, to its first event. */
public final class FirstEvent {
  private FirstEvent() {}

  public static Samples measure(String url) throws Exception {
    return Report.inTurn(() -> seconds(url + "-" + UUID.randomUUID()));
  }

  private static double seconds(String url) throws Exception {
    ProcessBuilder jvm = Jvm.of(List.of(), FirstEvent.class, url);
    long start = System.nanoTime();
    Process process = jvm.start();
    String status = process.inputReader(UTF_8).readLine();
    double seconds = (System.nanoTime() - start) / 1e9;
    checkState(process.waitFor() == 0 && "NEW".equals(status), "The first event is wrong.");
    return seconds;
  }

  public static void main(String[] arguments) throws SQLException {
    try (Connection connection = DriverManager.getConnection(arguments[0]);
        Statement sql = connection.createStatement();
        Braid braid = Braid.connect(arguments[0])) {
      sql.execute("CREATE TABLE orders " + Orders.COLUMNS);
      sql.execute("CREATE CDC orders_cdc ON orders");
      sql.execute("UPSERT INTO orders VALUES (1, 'Ada', 'NEW', 1, 9.90, 'first', 1)");
      ChangeEvent event = requireNonNull(braid.stream("orders_cdc").events().blockFirst());
      System.out.println(requireNonNull(event.after(Order.class)).status());
    }
  }
}
