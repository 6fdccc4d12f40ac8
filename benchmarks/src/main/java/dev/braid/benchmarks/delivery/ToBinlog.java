package dev.braid.benchmarks.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.BinaryLogFileReader;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.UpdateRowsEventData;
import com.github.shyiko.mysql.binlog.event.WriteRowsEventData;
import com.google.common.collect.ImmutableList;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.braid.benchmarks.measure.Report;
import dev.braid.benchmarks.path.CatchUp;
import dev.braid.benchmarks.workload.Order;
import dev.braid.benchmarks.workload.Orders;
import dev.braid.benchmarks.workload.Tally;
import dev.braid.delivery.Delivery;
import dev.braid.delivery.binlog.Binlog;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import java.io.IOException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;

/**
 * Writes a backlog into a new binlog with the default settings, until it is on disk. The Java
 * client then reads every row back, which is not timed.
 */
public final class ToBinlog {
  private static final int EVENTS = Report.scaled(1_000_000);

  private ToBinlog() {}

  public static void run(String url) throws Exception {
    try (Orders orders = new Orders(url, "orders", true, 1);
        Braid braid = Braid.connect(url)) {
      orders.write(EVENTS);
      ChangeStream stream = braid.stream(orders.stream).untilNow();
      Report.compare(
          "rows/s",
          Map.of("binlog files", CatchUp.checked(orders, tally -> deliver(stream, tally))));
    }
  }

  private static double deliver(ChangeStream stream, Tally tally) throws Exception {
    Path directory = Files.createTempDirectory("braid-binlog");
    try {
      double seconds =
          Report.seconds(
              () -> {
                try (Delivery delivery =
                    Delivery.start(stream, UUID.randomUUID().toString(), Binlog.in(directory))) {
                  delivery.terminated().block();
                }
              });
      for (Path file : ImmutableList.sortedCopyOf(MoreFiles.listFiles(directory))) {
        if (file.getFileName().toString().startsWith("binlog.")) {
          read(file, tally);
        }
      }
      return seconds;
    } finally {
      MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private static void read(Path file, Tally tally) throws IOException {
    try (BinaryLogFileReader reader = new BinaryLogFileReader(file.toFile())) {
      for (Event event = reader.readEvent(); event != null; event = reader.readEvent()) {
        EventData data = event.getData();
        if (data instanceof WriteRowsEventData inserts) {
          inserts.getRows().forEach(row -> tally.add(null, order(row)));
        } else if (data instanceof UpdateRowsEventData updates) {
          updates.getRows().forEach(row -> tally.add(order(row.getKey()), order(row.getValue())));
        }
      }
    }
  }

  private static Order order(Serializable[] row) {
    return new Order(
        (Long) row[0],
        text(row[1]),
        text(row[2]),
        (Integer) row[3],
        (BigDecimal) row[4],
        text(row[5]),
        (Long) row[6]);
  }

  private static String text(Serializable cell) {
    return new String((byte[]) cell, UTF_8);
  }
}
