package dev.braid.test.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Splitter;
import com.google.common.primitives.Primitives;
import dev.braid.core.jdbc.DriverSource;
import dev.braid.core.jdbc.Sql;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;

/**
 * The Phoenix cluster that the system properties name. Its client is loaded apart from the tests,
 * and HBase's Admin is called by reflection, so that neither is a dependency.
 */
final class Cluster {
  static final String URL_PROPERTY = "braid.phoenix.url";
  static final Duration PATIENCE = Duration.ofMinutes(1);

  private static final ClassLoader CLIENT = client();

  private Cluster() {}

  /** Loads the client anew, with some folders before its class path. */
  static ClassLoader client(Path... folders) {
    Stream<String> entries =
        Splitter.on(File.pathSeparator)
            .trimResults()
            .splitToStream(System.getProperty("braid.phoenix.classpath", ""));
    return new URLClassLoader(
        Stream.concat(Arrays.stream(folders), entries.map(Path::of))
            .map(Cluster::url)
            .toArray(URL[]::new),
        ClassLoader.getPlatformClassLoader());
  }

  private static URL url(Path entry) {
    try {
      return entry.toUri().toURL();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Connections with these properties, each written as name=value. */
  static DataSource dataSource(String... properties) {
    return dataSource(CLIENT, properties);
  }

  static DataSource dataSource(ClassLoader client, String... properties) {
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(client);
    try {
      return DriverSource.of(
          System.getProperty(URL_PROPERTY)
              + Arrays.stream(properties).map(p -> ";" + p).collect(Collectors.joining()));
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }

  /** A name that no other run has. */
  static String name() {
    return "BRAID_" + Long.toString(System.nanoTime(), 36).toUpperCase(Locale.ROOT);
  }

  static void execute(String statement, Object... parameters) throws SQLException {
    try (Sql sql = Sql.open(dataSource())) {
      sql.update(statement, parameters);
    }
  }

  static <T> List<T> list(String query, Sql.RowReader<T> reader, Object... parameters)
      throws SQLException {
    try (Sql sql = Sql.open(dataSource())) {
      return sql.list(query, reader, parameters);
    }
  }

  static long count(String from, Object... parameters) throws SQLException {
    return list("SELECT COUNT(*) FROM " + from, row -> row.getLong(1), parameters).get(0);
  }

  static void awaitEnabled(String table) {
    await()
        .atMost(PATIENCE)
        .until(
            () ->
                count(
                        "SYSTEM.CDC_STREAM_STATUS WHERE TABLE_NAME = ? AND STREAM_STATUS = 'ENABLED'",
                        table)
                    == 1);
  }

  static void split(String table, String key) {
    untilRegions(table, 1, (admin, name) -> call(admin, "split", name, key.getBytes(UTF_8)));
  }

  /** Merges the first two regions, which must first shed their references to a parent's files. */
  static void merge(String table) {
    untilRegions(
        table,
        -1,
        (admin, name) -> {
          List<?> regions = (List<?>) call(admin, "getRegions", name);
          byte[][] ids = {
            (byte[]) call(regions.get(0), "getEncodedNameAsBytes"),
            (byte[]) call(regions.get(1), "getEncodedNameAsBytes")
          };
          return ((Future<?>) call(admin, "mergeRegionsAsync", ids, false)).get();
        });
  }

  /** Starts a major compaction, and waits until no compaction runs. */
  static void compact(String table) throws Exception {
    withAdmin(
        table,
        (admin, name) -> {
          call(admin, "flush", name);
          call(admin, "majorCompact", name);
          await()
              .atMost(PATIENCE)
              .pollDelay(Duration.ofSeconds(1))
              .until(() -> call(admin, "getCompactionState", name).toString().equals("NONE"));
          return null;
        });
  }

  private interface AdminCall {
    Object on(Object admin, Object tableName) throws Exception;
  }

  /**
   * HBase refuses while regions are in transition or hold references, so this asks until it is
   * done.
   */
  private static void untilRegions(String table, int change, AdminCall request) {
    long wanted = await().until(() -> openPartitions(table), open -> open > 0) + change;
    await()
        .atMost(PATIENCE)
        .pollInterval(Duration.ofSeconds(1))
        .ignoreExceptions()
        .until(
            () -> {
              if (withAdmin(
                      table, (admin, name) -> ((List<?>) call(admin, "getRegions", name)).size())
                  .equals((int) wanted - change)) {
                compact(table);
                withAdmin(table, request);
              }
              return openPartitions(table) == wanted;
            });
  }

  private static long openPartitions(String table) throws SQLException {
    return list(
            "SELECT DISTINCT PARTITION_ID FROM SYSTEM.CDC_STREAM WHERE TABLE_NAME = ? AND PARTITION_END_TIME IS NULL",
            row -> row.getString(1),
            table)
        .size();
  }

  private static Object withAdmin(String table, AdminCall body) throws Exception {
    try (Connection connection = dataSource().getConnection();
        AutoCloseable admin =
            (AutoCloseable) call(call(connection, "getQueryServices"), "getAdmin")) {
      return body.on(
          admin,
          CLIENT
              .loadClass("org.apache.hadoop.hbase.TableName")
              .getMethod("valueOf", String.class)
              .invoke(null, table));
    }
  }

  private static Object call(Object target, String name, Object... arguments)
      throws ReflectiveOperationException {
    for (java.lang.reflect.Method method : target.getClass().getMethods()) {
      Class<?>[] types = method.getParameterTypes();
      if (method.getName().equals(name)
          && types.length == arguments.length
          && IntStream.range(0, types.length)
              .allMatch(i -> Primitives.wrap(types[i]).isInstance(arguments[i]))) {
        method.setAccessible(true);
        return method.invoke(target, arguments);
      }
    }
    throw new NoSuchMethodException(target.getClass().getName() + "." + name);
  }
}
