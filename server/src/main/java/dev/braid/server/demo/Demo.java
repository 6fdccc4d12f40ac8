package dev.braid.server.demo;

import static java.util.Objects.requireNonNull;

import dev.braid.core.ChangeEvent;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.Processor;
import dev.braid.reactor.Worker;
import dev.braid.server.text.EventLine;
import dev.braid.server.text.LineageDrawing;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import reactor.core.publisher.Mono;

/** Copies a table of orders through splits, merges and a restart, and tells what it does. */
public final class Demo {
  /** A row of the table. */
  public record Order(long id, String customer, String status, BigDecimal total) {}

  private static final int ORDERS = 2_000;
  private static final int BUSY_COMMITS = 40;
  private static final int CHANGES_PER_COMMIT = 250;
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(10);

  private final String url;
  private final Consumer<String> lines;
  private final Map<Long, Order> copy = new ConcurrentHashMap<>();
  private final Map<Long, Long> versions = new ConcurrentHashMap<>();
  private final AtomicLong delivered = new AtomicLong();
  private final AtomicLong misplaced = new AtomicLong();
  private long written;

  /** Takes the URL of an empty database. */
  public Demo(String url, Consumer<String> lines) {
    this.url = url;
    this.lines = lines;
  }

  /**
   * Says whether each change arrived once and in its row's order, and the copy equals the table.
   */
  public boolean run() throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Braid braid = Braid.connect(url)) {
      lines.accept("1. Create a table, capture its changes, and write some orders");
      show(
          connection,
          "CREATE TABLE orders (id BIGINT PRIMARY KEY, customer VARCHAR, status VARCHAR, total DECIMAL(10,2))");
      show(connection, "CREATE CDC orders_cdc ON orders");
      show(connection, "UPSERT INTO orders VALUES (1, 'Ada', 'new', 42.50)");
      show(connection, "UPSERT INTO orders VALUES (1500, 'Grace', 'new', 19.99)");

      lines.accept("\n2. A consumer in the group \"copy\" reads them, and stops");
      catchUp(braid);

      lines.accept("\n3. While it is away, the table splits and merges between writes");
      show(connection, "ALTER TABLE orders SPLIT AT (1000)");
      show(connection, "UPDATE orders SET status = 'paid' WHERE id = 1");
      show(connection, "DELETE FROM orders WHERE id = 1500");
      show(connection, "ALTER TABLE orders MERGE (1), (1500)");
      show(connection, "UPDATE orders SET status = 'shipped' WHERE id = 1");
    }
    try (Connection connection = DriverManager.getConnection(url);
        Braid braid = Braid.connect(url)) {
      lines.accept(
          "\n4. The database is closed and opened again. The consumer resumes from its checkpoint");
      catchUp(braid);

      lines.accept(
          "\n5. It follows "
              + BUSY_COMMITS * CHANGES_PER_COMMIT
              + " more changes as they are made, through more splits and a merge");
      ChangeStream orders = braid.stream("orders_cdc");
      Worker worker = consumer(orders, event -> {}).start();
      writeBusily(connection);
      worker.stop(STOP_TIMEOUT).block();
      consumer(orders.untilNow(), event -> {}).run().block();

      lines.accept("\n6. The partitions that it followed");
      LineageDrawing.draw(requireNonNull(orders.topology().blockFirst()), this::indent);

      lines.accept("\n7. Check the copy against the table");
      return check(connection);
    }
  }

  private void catchUp(Braid braid) {
    consumer(braid.stream("orders_cdc").untilNow(), event -> indent(new EventLine().of(event)))
        .run()
        .block();
  }

  private Processor consumer(ChangeStream orders, Consumer<ChangeEvent> watcher) {
    return orders
        .group("copy")
        .retry(0)
        .process(event -> Mono.just(event).doOnNext(watcher).doOnNext(this::apply));
  }

  private void apply(ChangeEvent event) {
    long id = event.key().getLong("id");
    Order before =
        event.isDelete() ? copy.remove(id) : copy.put(id, requireNonNull(event.after(Order.class)));
    Long previous = versions.put(id, event.version());
    if (!Objects.equals(before, event.before(Order.class))
        || (previous != null && previous >= event.version())) {
      misplaced.incrementAndGet();
    }
    delivered.incrementAndGet();
  }

  private void writeBusily(Connection connection) throws SQLException {
    Map<Integer, String> reshapes =
        Map.of(10, "SPLIT AT (500)", 20, "SPLIT AT (1200)", 30, "MERGE (1), (600)");
    RandomGenerator random = new SplittableRandom(1);
    try (PreparedStatement upsert =
        connection.prepareStatement("UPSERT INTO orders VALUES (?, ?, ?, ?)")) {
      for (int commit = 0; commit < BUSY_COMMITS; commit++) {
        for (long id : random.longs(1, ORDERS + 1).distinct().limit(CHANGES_PER_COMMIT).toArray()) {
          upsert.setLong(1, id);
          upsert.setString(2, "customer " + id % 97);
          upsert.setString(3, random.nextBoolean() ? "paid" : "shipped");
          upsert.setBigDecimal(4, BigDecimal.valueOf(random.nextInt(100_000), 2));
          upsert.addBatch();
        }
        written += IntStream.of(upsert.executeBatch()).sum();
        if (reshapes.containsKey(commit)) {
          show(connection, "ALTER TABLE orders " + reshapes.get(commit));
        }
      }
    }
  }

  private boolean check(Connection connection) throws SQLException {
    Map<Long, Order> table = new HashMap<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT id, customer, status, total FROM orders")) {
      while (rows.next()) {
        table.put(
            rows.getLong(1),
            new Order(
                rows.getLong(1), rows.getString(2), rows.getString(3), rows.getBigDecimal(4)));
      }
    }
    indent(
        written
            + " changes written, "
            + delivered
            + " delivered, "
            + misplaced
            + " repeated or out of order");
    indent(table.size() + " rows in the table, " + copy.size() + " in the copy");
    indent(copy.equals(table) ? "The copy equals the table." : "The copy differs from the table.");
    return copy.equals(table) && delivered.get() == written && misplaced.get() == 0;
  }

  private void show(Connection connection, String sql) throws SQLException {
    indent(sql);
    try (Statement statement = connection.createStatement()) {
      written += statement.executeUpdate(sql);
    }
  }

  private void indent(String line) {
    lines.accept(line.isEmpty() ? "" : "   " + line);
  }
}
