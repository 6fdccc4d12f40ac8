package dev.braid.examples;

import dev.braid.core.ChangeEvent;
import dev.braid.reactor.Braid;
import dev.braid.reactor.Processor;
import dev.braid.reactor.Worker;
import java.io.PrintStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Three workers join a group and one leaves, while a table is written and split. */
public final class GroupOfThree {
  private static final int PARTITIONS = 6;
  private static final int ORDERS_PER_STEP = 600;

  private final PrintStream out;
  private final Statement sql;
  private final Processor processor;
  private final Deque<Worker> workers = new ArrayDeque<>();
  private final Set<Long> handled = ConcurrentHashMap.newKeySet();
  private final AtomicInteger repeats = new AtomicInteger();
  private int written;

  private GroupOfThree(PrintStream out, Statement sql, Braid braid) {
    this.out = out;
    this.sql = sql;
    processor =
        braid.stream("orders_cdc")
            .group("shipping")
            .concurrency(8)
            .process(event -> Mono.fromRunnable(() -> ship(event)));
  }

  public static void main(String[] arguments) throws SQLException {
    run(System.out);
  }

  static void run(PrintStream out) throws SQLException {
    String url = "jdbc:braid:mem:" + UUID.randomUUID();
    try (Connection connection = DriverManager.getConnection(url);
        Statement sql = connection.createStatement();
        Braid braid = Braid.connect(url)) {
      sql.execute(
          "CREATE TABLE orders (shop INTEGER NOT NULL, id BIGINT NOT NULL, CONSTRAINT pk PRIMARY KEY (shop, id)) SPLIT ON (1, 2, 3, 4)");
      sql.execute("CREATE CDC orders_cdc ON orders");
      new GroupOfThree(out, sql, braid).play();
    }
  }

  private void play() throws SQLException {
    workers.add(processor.start());
    sql.execute("ALTER TABLE orders SPLIT AT (5)");
    step("One worker, and a split");
    workers.add(processor.start());
    step("A second joins");
    workers.add(processor.start());
    step("A third joins");
    workers.remove().stop(Duration.ofSeconds(10)).block();
    step("The first leaves");
    out.println(handled.size() + " of " + written + " orders handled, " + repeats + " repeated");
  }

  private void ship(ChangeEvent event) {
    if (!handled.add(event.key().getLong("id"))) {
      repeats.incrementAndGet();
    }
  }

  /**
   * Writes while the partitions move, and waits until they are shared evenly and all is handled.
   */
  private void step(String title) throws SQLException {
    for (int i = 0; i < ORDERS_PER_STEP; i++, written++) {
      sql.execute("UPSERT INTO orders VALUES (" + written % PARTITIONS + ", " + written + ")");
    }
    List<Integer> even = Collections.nCopies(workers.size(), PARTITIONS / workers.size());
    Flux.interval(Duration.ofMillis(10))
        .filter(tick -> handled.size() == written && shares().equals(even))
        .blockFirst(Duration.ofMinutes(1));
    out.println(title + ": partitions are shared " + shares());
  }

  private List<Integer> shares() {
    return workers.stream().map(worker -> worker.status().leases().size()).toList();
  }
}
