package dev.braid.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.braid.core.ChangeEvent;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The workload: rows of about 200 bytes, upserted at random keys in durable commits. */
final class Orders implements AutoCloseable {
  static final int KEYS = 100_000;
  static final int COMMIT_SIZE = 100;

  private static final int NOTE_LENGTH = 140;
  private static final String[] STATUSES = {"NEW", "PAID", "PACKED", "SHIPPED"};

  record Order(
      long id, String customer, String status, int qty, BigDecimal total, String note, long stamp) {
    long checksum() {
      return id
          + 31L * qty
          + stamp
          + note.charAt(NOTE_LENGTH - 1)
          + customer.length()
          + status.length()
          + total.precision();
    }
  }

  /** The number of rows and a sum over all their columns, to hold a reader to what was written. */
  static final class Tally {
    private long rows;
    private long checksum;

    void add(Order order) {
      rows++;
      checksum += order.checksum();
    }

    void add(ChangeEvent event) {
      add(requireNonNull(event.after(Order.class)));
    }

    long rows() {
      return rows;
    }

    void requireSame(Tally written) {
      checkState(
          rows == written.rows && checksum == written.checksum,
          "Read %s rows that differ from the %s written.",
          rows,
          written.rows);
    }
  }

  final Tally written = new Tally();
  final String stream;
  private final String table;
  private final Connection connection;
  private final PreparedStatement upsert;
  private final SplittableRandom random = new SplittableRandom(1);
  private final byte[] note = new byte[NOTE_LENGTH];

  Orders(String url, String table, boolean captured, int partitions) throws SQLException {
    this.table = table;
    this.stream = table + "_cdc";
    connection = DriverManager.getConnection(url);
    String splits =
        IntStream.range(1, partitions)
            .mapToObj(i -> String.valueOf(i * (KEYS / partitions)))
            .collect(Collectors.joining(", "));
    execute(
        "CREATE TABLE "
            + table
            + " (id BIGINT PRIMARY KEY, customer VARCHAR, status VARCHAR, qty INTEGER, total DECIMAL(12,2), note VARCHAR, stamp BIGINT)"
            + (partitions > 1 ? " SPLIT ON (" + splits + ")" : ""));
    if (captured) {
      execute("CREATE CDC " + stream + " ON " + table);
    }
    connection.setAutoCommit(false);
    upsert = connection.prepareStatement("UPSERT INTO " + table + " VALUES (?, ?, ?, ?, ?, ?, ?)");
  }

  /** The keys of one commit differ, so that each upsert is an event. */
  void write(int rows) throws SQLException {
    int stripe = KEYS / COMMIT_SIZE;
    for (int row = 0; row < rows; row++) {
      add((long) (row % COMMIT_SIZE) * stripe + random.nextInt(stripe), row);
      if ((row + 1) % COMMIT_SIZE == 0) {
        commit();
      }
    }
  }

  void add(long id, long stamp) throws SQLException {
    random.nextBytes(note);
    for (int i = 0; i < note.length; i++) {
      note[i] = (byte) ('a' + (note[i] & 0xFF) % 26);
    }
    Order order =
        new Order(
            id,
            "customer-" + random.nextInt(10_000),
            STATUSES[random.nextInt(STATUSES.length)],
            random.nextInt(1, 10),
            BigDecimal.valueOf(random.nextInt(100, 1_000_000), 2),
            new String(note, UTF_8),
            stamp);
    upsert.setLong(1, order.id);
    upsert.setString(2, order.customer);
    upsert.setString(3, order.status);
    upsert.setInt(4, order.qty);
    upsert.setBigDecimal(5, order.total);
    upsert.setString(6, order.note);
    upsert.setLong(7, order.stamp);
    upsert.addBatch();
    written.add(order);
  }

  void commit() throws SQLException {
    upsert.executeBatch();
    connection.commit();
  }

  void drop() throws SQLException {
    execute("DROP TABLE " + table);
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
