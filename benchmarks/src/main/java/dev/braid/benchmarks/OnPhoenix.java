package dev.braid.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import com.google.common.reflect.Reflection;
import dev.braid.benchmarks.measure.Report;
import dev.braid.core.Scope;
import dev.braid.core.SourceSettings;
import dev.braid.core.jdbc.DriverSource;
import dev.braid.core.jdbc.Sql;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import reactor.core.Disposable;
import tools.jackson.databind.json.JsonMapper;

/**
 * Measures the SQL source on a Phoenix cluster, beside the loops that people write by hand. Takes
 * {@code catch-up} or {@code idle}, the URL, and the class path of Phoenix's client.
 */
public final class OnPhoenix {
  private static final int ROWS = 50_000;
  private static final int CHANGES = 200_000;
  private static final int IDLE_REGIONS = 1_000;
  private static final SourceSettings SETTINGS =
      SourceSettings.defaults().withMaxLookback(Duration.ofHours(1));

  private final DataSource phoenix;
  private final String table = "BRAID_BENCHMARK_" + System.currentTimeMillis();
  private final String cdc = table + "_CDC";

  /** A row of about 200 bytes. */
  public record Order(long id, long amount, String note) {}

  private OnPhoenix(DataSource phoenix) {
    this.phoenix = phoenix;
  }

  public static void main(String[] arguments) throws Exception {
    if (arguments.length != 3 || !Set.of("catch-up", "idle").contains(arguments[0])) {
      System.err.println(
          "Give catch-up or idle, a jdbc:phoenix: URL, and the class path of Phoenix's client.");
      System.exit(2);
    }
    List<URL> jars = new ArrayList<>();
    for (String entry : Splitter.on(File.pathSeparator).trimResults().split(arguments[2])) {
      jars.add(Path.of(entry).toUri().toURL());
    }
    Thread.currentThread()
        .setContextClassLoader(
            new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()));
    OnPhoenix benchmark = new OnPhoenix(DriverSource.of(arguments[1]));
    Report.header();
    try (Sql sql = Sql.open(benchmark.phoenix)) {
      try {
        if (arguments[0].equals("idle")) {
          benchmark.idle(sql);
        } else {
          benchmark.catchUp(sql);
        }
      } finally {
        sql.update("DROP TABLE IF EXISTS " + benchmark.table);
      }
    }
    System.exit(0);
  }

  private void catchUp(Sql sql) throws Exception {
    fill(sql, 4, ROWS, CHANGES);
    Instant end = Instant.now();
    List<String> partitions =
        sql.list("SELECT DISTINCT PARTITION_ID() FROM " + cdc, row -> row.getString(1));
    checkState(partitions.size() == 4, "The changes are not in four regions.");
    Thread.sleep(SETTINGS.settleTime().toMillis());
    try (Braid braid = Braid.connect(phoenix, SETTINGS)) {
      ChangeStream stream = braid.stream(cdc).include(Scope.PRE, Scope.POST).until(end);
      Report.compare(
          "events/s",
          ImmutableMap.of(
              "`events()`",
                  () ->
                      rate(
                          amounts ->
                              stream
                                  .events()
                                  .doOnNext(
                                      event -> {
                                        event.before(Order.class);
                                        amounts.accept(
                                            requireNonNull(event.after(Order.class)).amount());
                                      })
                                  .blockLast()),
              "a loop with pages of 1,000",
                  () -> rate(amounts -> byHand(sql, partitions, 1_000, amounts)),
              "a loop with no pages",
                  () -> rate(amounts -> byHand(sql, partitions, Integer.MAX_VALUE, amounts)),
              "the cluster's limit: four queries at once, their JSON unread",
                  () -> CHANGES / Report.seconds(() -> drainAtOnce(partitions))));
      Report.compare(
          "ms",
          Map.of(
              "subscribing to the first event",
              () -> {
                Thread.sleep(
                    500); // The reads of the last subscription are still running on the servers.
                return 1_000 * Report.seconds(() -> stream.events().blockFirst());
              }));
    }
  }

  private interface Reading {
    void run(LongConsumer amounts) throws Exception;
  }

  private static double rate(Reading reading) throws Exception {
    LongAdder sum = new LongAdder();
    double seconds = Report.seconds(() -> reading.run(sum::add));
    checkState(sum.sum() == (long) CHANGES * (CHANGES + 1) / 2, "Events are missing or repeated.");
    return CHANGES / seconds;
  }

  /** Pages by (time, key), which is the quickest way for an ascending key. */
  private void byHand(Sql sql, List<String> partitions, int page, LongConsumer amounts)
      throws SQLException {
    String query =
        "SELECT /*+ CDC_INCLUDE(PRE, POST) */ CAST(PHOENIX_ROW_TIMESTAMP() AS BIGINT), ID, \"CDC JSON\" FROM "
            + cdc
            + " WHERE PARTITION_ID() = ? AND (PHOENIX_ROW_TIMESTAMP(), ID) > (?, ?) ORDER BY PARTITION_ID(), PHOENIX_ROW_TIMESTAMP()"
            + (page == Integer.MAX_VALUE ? "" : " LIMIT " + page);
    for (String partition : partitions) {
      long time = 0;
      int id = 0;
      for (int found = page; found == page; ) {
        try (PreparedStatement statement =
                sql.prepare(query, partition, Instant.ofEpochMilli(time), id);
            ResultSet rows = statement.executeQuery()) {
          for (found = 0; rows.next(); found++) {
            time = rows.getLong(1);
            id = rows.getInt(2);
            amounts.accept(
                JsonMapper.shared()
                    .readTree(rows.getString(3))
                    .get("post_image")
                    .get("AMOUNT")
                    .asLong());
          }
        }
      }
    }
  }

  private void drainAtOnce(List<String> partitions) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      long rows = 0;
      for (Future<Long> drained :
          threads.invokeAll(
              partitions.stream().<Callable<Long>>map(id -> () -> drain(id)).toList())) {
        rows += drained.get();
      }
      checkState(rows == CHANGES, "Events are missing or repeated.");
    } finally {
      threads.shutdown();
    }
  }

  private long drain(String partition) throws SQLException {
    try (Sql sql = Sql.open(phoenix);
        PreparedStatement statement =
            sql.prepare(
                "SELECT /*+ CDC_INCLUDE(PRE, CHANGE) */ ID, \"CDC JSON\" FROM "
                    + cdc
                    + " WHERE PARTITION_ID() = ?",
                partition);
        ResultSet rows = statement.executeQuery()) {
      long count = 0;
      while (rows.next()) {
        count++;
      }
      return count;
    }
  }

  /** Every region has had a change, and none has another while the queries are counted. */
  private void idle(Sql sql) throws Exception {
    fill(sql, IDLE_REGIONS, IDLE_REGIONS, IDLE_REGIONS);
    LongAdder queries = new LongAdder();
    CountDownLatch arrivals = new CountDownLatch(IDLE_REGIONS);
    try (Braid braid = Braid.connect(counting(DataSource.class, phoenix, queries), SETTINGS)) {
      Disposable reading = braid.stream(cdc).events().subscribe(event -> arrivals.countDown());
      double start =
          Report.seconds(
              () ->
                  checkState(
                      arrivals.await(15, TimeUnit.MINUTES),
                      "%s events have not come.",
                      arrivals.getCount()));
      Report.row("reading one event from each of 1,000 partitions", "s", List.of(start));
      Report.compare(
          "queries/s",
          Map.of(
              "following 1,000 idle partitions",
              () -> {
                queries.reset();
                double seconds = Report.seconds(() -> Thread.sleep(20_000));
                return queries.sum() / seconds;
              }));
      reading.dispose();
    }
  }

  private static <T> T counting(Class<T> type, T target, LongAdder queries) {
    return Reflection.newProxy(
        type,
        (self, method, arguments) -> {
          queries.add(method.getName().equals("prepareStatement") ? 1 : 0);
          Object result = method.invoke(target, arguments);
          return method.getName().equals("getConnection")
              ? counting(Connection.class, (Connection) result, queries)
              : result;
        });
  }

  /** Writes the amounts from 1 up, to each row in turn. */
  private void fill(Sql sql, int regions, int rows, int changes) throws Exception {
    String bounds =
        IntStream.range(1, regions)
            .mapToObj(region -> Integer.toString(region * (rows / regions)))
            .collect(Collectors.joining(", "));
    sql.update(
        "CREATE TABLE "
            + table
            + " (ID INTEGER PRIMARY KEY, AMOUNT BIGINT, NOTE VARCHAR) SPLIT ON ("
            + bounds
            + ")");
    sql.update("CREATE CDC " + cdc + " ON " + table);
    while (sql.list(
            "SELECT 1 FROM SYSTEM.CDC_STREAM_STATUS WHERE TABLE_NAME = ? AND STREAM_STATUS = 'ENABLED'",
            row -> 1,
            table)
        .isEmpty()) {
      Thread.sleep(500);
    }
    sql.connection().setAutoCommit(false);
    try (PreparedStatement upsert = sql.prepare("UPSERT INTO " + table + " VALUES (?, ?, ?)")) {
      for (long change = 1; change <= changes; change++) {
        upsert.setInt(1, (int) (change * 7_919 % rows));
        upsert.setLong(2, change);
        upsert.setString(3, Strings.padStart(Long.toString(change), 184, 'n'));
        upsert.executeUpdate();
        if (change % 1_000 == 0) {
          sql.connection().commit();
        }
      }
    }
    sql.connection().setAutoCommit(true);
  }
}
