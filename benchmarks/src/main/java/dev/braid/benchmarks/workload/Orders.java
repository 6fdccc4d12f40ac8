package dev.braid.benchmarks.workload;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The workload: rows of about 200 bytes, upserted at random keys in durable commits. */
public final class Orders implements AutoCloseable {
  public static final int KEYS = 100_000;
  public static final int COMMIT_SIZE = 100;
  public static final String COLUMNS =
      "(id BIGINT PRIMARY KEY, customer VARCHAR, status VARCHAR, qty INTEGER, total DECIMAL(12,2), note VARCHAR, stamp BIGINT)";
  public static final String VALUES = "VALUES (?, ?, ?, ?, ?, ?, ?)";

  private static final int NOTE_LENGTH = 140;
  private static final String[] STATUSES = {"NEW", "PAID", "PACKED", "SHIPPED"};

  public final Tally written = new Tally(true);
  public final String table;
  public final String stream;
  private final Connection connection;
  private final PreparedStatement upsert;
  private final SplittableRandom random = new SplittableRandom(1);
  private final int[] hashes = new int[KEYS];

  /** In a table of Braid's. */
  public Orders(String url, String table, boolean captured, int partitions) throws SQLException {
    this(
        DriverManager.getConnection(url),
        table,
        definitions(table, captured, partitions),
        "UPSERT INTO " + table + " " + VALUES);
  }

  /** In the table that the definitions make. The connection is closed with this. */
  public Orders(Connection connection, String table, List<String> definitions, String upsert)
      throws SQLException {
    this.table = table;
    this.stream = table + "_cdc";
    this.connection = connection;
    for (String definition : definitions) {
      execute(definition);
    }
    connection.setAutoCommit(false);
    this.upsert = connection.prepareStatement(upsert);
  }

  private static List<String> definitions(String table, boolean captured, int partitions) {
    String create = "CREATE TABLE " + table + " " + COLUMNS + splitOn(partitions, KEYS);
    return captured ? List.of(create, "CREATE CDC " + table + "_cdc ON " + table) : List.of(create);
  }

  /** The clause that spreads whole-number keys evenly. */
  public static String splitOn(int partitions, int keys) {
    return partitions == 1
        ? ""
        : IntStream.range(1, partitions)
            .mapToObj(i -> String.valueOf((long) i * keys / partitions))
            .collect(Collectors.joining(", ", " SPLIT ON (", ")"));
  }

  public static Order order(long id, long stamp, SplittableRandom random) {
    return new Order(
        id,
        "customer-" + random.nextInt(10_000),
        STATUSES[random.nextInt(STATUSES.length)],
        random.nextInt(1, 10),
        BigDecimal.valueOf(random.nextInt(100, 1_000_000), 2),
        letters(NOTE_LENGTH, random),
        stamp);
  }

  public static String letters(int length, SplittableRandom random) {
    byte[] letters = new byte[length];
    random.nextBytes(letters);
    for (int i = 0; i < length; i++) {
      letters[i] = (byte) ('a' + (letters[i] & 0xFF) * 26 / 256);
    }
    return new String(letters, UTF_8);
  }

  /** The keys of one commit differ, so that each upsert is an event. */
  public void write(int rows) throws SQLException {
    int stripe = KEYS / COMMIT_SIZE;
    for (int row = 1; row <= rows; row++) {
      add((long) (row % COMMIT_SIZE) * stripe + random.nextInt(stripe), written.rows());
      if (row % COMMIT_SIZE == 0 || row == rows) {
        commit();
      }
    }
  }

  /** Commits one row at a random key, in one call. */
  @CanIgnoreReturnValue
  public Order writeOne(long stamp) throws SQLException {
    connection.setAutoCommit(true);
    Order order = bind(random.nextInt(KEYS), stamp);
    upsert.executeUpdate();
    return order;
  }

  /** A key of {@link #KEYS} or more is written only once. */
  public void add(long id, long stamp) throws SQLException {
    connection.setAutoCommit(false);
    bind(id, stamp);
    upsert.addBatch();
  }

  @CanIgnoreReturnValue
  private Order bind(long id, long stamp) throws SQLException {
    Order order = order(id, stamp, random);
    upsert.setLong(1, order.id());
    upsert.setString(2, order.customer());
    upsert.setString(3, order.status());
    upsert.setInt(4, order.qty());
    upsert.setBigDecimal(5, order.total());
    upsert.setString(6, order.note());
    upsert.setLong(7, order.stamp());
    written.add(id < KEYS ? hashes[(int) id] : 0, order);
    if (id < KEYS) {
      hashes[(int) id] = order.hashCode();
    }
    return order;
  }

  public void commit() throws SQLException {
    upsert.executeBatch();
    connection.commit();
  }

  /** Holds the table to the last write of each key. */
  public void requireStored() throws SQLException {
    int[] stored = new int[KEYS];
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT * FROM " + table)) {
      while (rows.next()) {
        stored[rows.getInt(1)] =
            new Order(
                    rows.getLong(1),
                    rows.getString(2),
                    rows.getString(3),
                    rows.getInt(4),
                    rows.getBigDecimal(5),
                    rows.getString(6),
                    rows.getLong(7))
                .hashCode();
      }
    }
    connection.commit();
    checkState(Arrays.equals(stored, hashes), "The table %s is not as it was written.", table);
  }

  public void drop() throws SQLException {
    connection.setAutoCommit(true);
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
