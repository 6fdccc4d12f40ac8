package dev.braid.benchmarks.peer;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import dev.braid.benchmarks.measure.Options;
import dev.braid.benchmarks.path.Latency;
import dev.braid.benchmarks.workload.Order;
import dev.braid.benchmarks.workload.Orders;
import dev.braid.benchmarks.workload.Tally;
import dev.braid.core.jdbc.Sql;
import dev.braid.reactor.Postgres;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.postgresql.ds.PGSimpleDataSource;

/** The peer: a PostgreSQL server on loopback, and Debezium's embedded engine to read it. */
final class Debezium implements AutoCloseable {
  /** Commits stay durable. The whole table is cached, and no checkpoint falls into the run. */
  private static final String[] SERVER_SETTINGS = {
    "wal_level=logical",
    "fsync=on",
    "synchronous_commit=on",
    "shared_buffers=1GB",
    "max_wal_size=8GB",
    "checkpoint_timeout=1h",
    "max_replication_slots=32",
    "max_wal_senders=32"
  };

  private static final Map<String, String> ENGINE_SETTINGS =
      ImmutableMap.<String, String>builder()
          .put("connector.class", "io.debezium.connector.postgresql.PostgresConnector")
          .put("offset.storage", "org.apache.kafka.connect.storage.MemoryOffsetBackingStore")
          .put("database.hostname", "127.0.0.1")
          .put("database.user", "postgres")
          .put("database.dbname", "postgres")
          .put("database.sslmode", "disable")
          .put("plugin.name", "pgoutput")
          .put("publication.autocreate.mode", "disabled")
          .put("snapshot.mode", "no_data")
          .put("slot.drop.on.stop", "true")
          .put("max.batch.size", "8192")
          .put("max.queue.size", "32768")
          .put("poll.interval.ms", "1")
          .put("extended.headers.enabled", "false")
          .buildOrThrow();

  private final ClassLoader loader = isolated();
  private final Postgres postgres = Postgres.start(SERVER_SETTINGS);
  private int slots;

  Debezium() throws IOException, InterruptedException {}

  /** Sees the peer's libraries and none of Braid's. */
  private static ClassLoader isolated() throws IOException {
    List<URL> entries = new ArrayList<>();
    entries.add(Debezium.class.getProtectionDomain().getCodeSource().getLocation());
    String jars = Files.readString(Path.of(Options.get("peer").orElseThrow()));
    for (String jar : Splitter.on(File.pathSeparator).trimResults().split(jars)) {
      entries.add(Path.of(jar).toUri().toURL());
    }
    return new URLClassLoader(entries.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }

  /** A captured table. The driver can rewrite a batch of its upserts as statements of many rows. */
  Orders orders(String table, boolean rewritten) throws SQLException {
    PGSimpleDataSource source = postgres.dataSource("postgres");
    source.setReWriteBatchedInserts(rewritten);
    return new Orders(
        source.getConnection(),
        table,
        List.of(
            "CREATE TABLE " + table + " " + Orders.COLUMNS,
            "ALTER TABLE " + table + " REPLICA IDENTITY FULL",
            "CREATE PUBLICATION " + table + " FOR TABLE " + table),
        "INSERT INTO "
            + table
            + " "
            + Orders.VALUES
            + " ON CONFLICT (id) DO UPDATE SET customer = excluded.customer, status = excluded.status, qty = excluded.qty, total = excluded.total, note = excluded.note, stamp = excluded.stamp");
  }

  /** Makes a replication slot at the present, and names it. */
  String slot() throws SQLException {
    return slot("SELECT pg_create_logical_replication_slot(?, 'pgoutput')");
  }

  private String slot(String sql) throws SQLException {
    String name = "slot" + slots++;
    try (Sql connection = Sql.open(postgres.dataSource("postgres"))) {
      connection.list(sql, row -> 1, name);
    }
    return name;
  }

  /** The clock starts at the first event, so that the engine's start does not count. */
  double catchUp(Orders orders, String slot, Tally tally) throws Exception {
    AtomicLong first = new AtomicLong();
    CompletableFuture<Long> last = new CompletableFuture<>();
    try (AutoCloseable unused =
        read(
            orders,
            slot("SELECT pg_copy_logical_replication_slot('" + slot + "', ?)"),
            (before, after) -> {
              if (tally.rows() == 0) {
                first.set(System.nanoTime());
              }
              tally.add(
                  tally.isThorough() && before.apply("id") != null ? order(before) : null,
                  order(after));
              if (tally.rows() == orders.written.rows()) {
                last.complete(System.nanoTime());
              }
            })) {
      return (last.get(10, TimeUnit.MINUTES) - first.get()) / 1e9;
    }
  }

  Latency.Follower follower(Orders orders) {
    return rows -> read(orders, slot(), (before, after) -> rows.accept(order(after)));
  }

  private AutoCloseable read(
      Orders orders,
      String slot,
      BiConsumer<Function<String, Object>, Function<String, Object>> images)
      throws ReflectiveOperationException {
    Properties settings = new Properties();
    settings.putAll(ENGINE_SETTINGS);
    Stream.of("name", "topic.prefix", "slot.name").forEach(name -> settings.put(name, slot));
    settings.put("publication.name", orders.table);
    settings.put("database.port", String.valueOf(postgres.port()));
    Thread thread = Thread.currentThread();
    ClassLoader own = thread.getContextClassLoader();
    // The engine's threads inherit it.
    thread.setContextClassLoader(loader);
    try {
      @SuppressWarnings("unchecked")
      var engines =
          (BiFunction<Properties, Object, AutoCloseable>)
              loader
                  .loadClass(Debezium.class.getPackageName() + ".DebeziumEngines")
                  .getConstructor()
                  .newInstance();
      return engines.apply(settings, images);
    } finally {
      thread.setContextClassLoader(own);
    }
  }

  private static Order order(Function<String, Object> row) {
    return new Order(
        (Long) row.apply("id"),
        (String) row.apply("customer"),
        (String) row.apply("status"),
        (Integer) row.apply("qty"),
        (BigDecimal) row.apply("total"),
        (String) row.apply("note"),
        (Long) row.apply("stamp"));
  }

  @Override
  public void close() throws IOException {
    postgres.close();
  }
}
