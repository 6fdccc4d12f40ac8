package dev.braid.engine.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import dev.braid.core.Row;
import dev.braid.core.Scope;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.lineage.Topology;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableName;
import dev.braid.core.source.ChangeSource;
import dev.braid.core.source.Feed;
import dev.braid.core.source.Read;
import dev.braid.core.time.Hlc;
import dev.braid.core.type.DataType;
import dev.braid.engine.capture.CaptureReader;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.changelog.ChangeQuery;
import dev.braid.engine.changelog.ChangeScan;
import dev.braid.engine.commit.RowScan;
import dev.braid.engine.commit.Transaction;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.row.TableRow;
import dev.braid.engine.source.EmbeddedSourceProvider;
import dev.braid.engine.table.ColumnDefinition;
import dev.braid.engine.table.KeyRange;
import dev.braid.engine.table.Table;
import dev.braid.engine.table.TableDefinition;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A database with a clock that tests move, and short ways to work with tables (K BIGINT, A VARCHAR,
 * B BIGINT).
 */
final class Sandbox implements AutoCloseable {
  static final TableName T = new TableName("", "T");
  static final TableName U = new TableName("", "U");
  static final Set<Scope> IMAGES = EnumSet.allOf(Scope.class);
  private static final AtomicInteger NAMES = new AtomicInteger();

  private final AtomicLong millis =
      new AtomicLong(Instant.parse("2030-01-01T00:00:00Z").toEpochMilli());
  private final Clock clock =
      ((InstantSource) () -> Instant.ofEpochMilli(millis.get())).withZone(ZoneOffset.UTC);
  final String url;
  Database db;
  private ChangeSource source;

  Sandbox() {
    this("jdbc:braid:mem:sandbox-" + NAMES.incrementAndGet());
  }

  Sandbox(Path directory) {
    this("jdbc:braid:file:" + directory);
  }

  private Sandbox(String url) {
    this.url = url;
    open();
  }

  private void open() {
    db = Database.open(url, clock);
    source = new EmbeddedSourceProvider().open(url);
  }

  void restart() {
    source.close();
    db.close();
    open();
  }

  void pass(Duration time) {
    millis.addAndGet(time.toMillis());
  }

  static ColumnDefinition key(String name, String type, int position, boolean descending) {
    return new ColumnDefinition("", name, DataType.parse(type), position, descending, false, null);
  }

  static ColumnDefinition column(String name, String type) {
    return key(name, type, -1, false);
  }

  void create(TableName name, Map<String, String> properties, List<ColumnDefinition> columns) {
    db.definitions().createTable(new TableDefinition(name, columns, properties, List.of()), false);
  }

  /** Creates a table with a CDC object. */
  void create(TableName name, Map<String, String> properties) {
    create(
        name,
        properties,
        List.of(key("K", "BIGINT", 0, false), column("A", "VARCHAR"), column("B", "BIGINT")));
    capture(name);
  }

  void create(TableName name) {
    create(name, Map.of());
  }

  void capture(TableName name) {
    db.definitions().createCdc(name.name() + "_CDC", name, Set.of(), Map.of(), false);
  }

  Table table(TableName name) {
    return db.catalog().table(name);
  }

  byte[] keyOf(TableName name, long key) {
    return table(name).keys().encode(List.of(key));
  }

  /** Sets the columns whose values are given, in order; an empty Optional leaves one out. */
  void upsert(Transaction transaction, TableName name, Object... values) {
    BitSet written = new BitSet();
    for (int i = 0; i < values.length; i++) {
      written.set(i, !(values[i] instanceof Optional));
    }
    transaction.upsert(table(name), values, written);
  }

  void commit(Consumer<Transaction> body) {
    db.autoCommit(
        transaction -> {
          body.accept(transaction);
          return true;
        });
  }

  void put(Object... values) {
    commit(transaction -> upsert(transaction, T, values));
  }

  void delete(long key) {
    commit(transaction -> transaction.delete(table(T), keyOf(T, key)));
  }

  TableRow get(Transaction transaction, long key) {
    return transaction.get(table(T), keyOf(T, key));
  }

  /** The rows as text such as "1 a null". */
  List<String> rows(
      Transaction transaction, TableName name, List<KeyRange> ranges, boolean reverse) {
    Table table = table(name);
    try (RowScan scan = transaction.scan(table, ranges, reverse)) {
      return drain(scan::next).stream()
          .map(row -> text(table.schema().columns().size(), row::get))
          .toList();
    }
  }

  List<String> rows(Transaction transaction) {
    return rows(transaction, T, List.of(KeyRange.ALL), false);
  }

  List<String> rows(TableName name) {
    return rows(db.begin(), name, List.of(KeyRange.ALL), false);
  }

  CaptureReader reader(TableName name) {
    return db.changes(Capture.of(table(name).cdc()));
  }

  List<PackedEvent> events(TableName name, ChangeQuery query) {
    try (ChangeScan scan = reader(name).scan(query, IMAGES)) {
      return drain(scan::next);
    }
  }

  List<PackedEvent> events(TableName name) {
    return events(name, ChangeQuery.ALL);
  }

  /** The events as text such as "1 a 2 > 1 b 2", with a dash for no row. */
  List<String> changes() {
    return events(T).stream().map(event -> before(event) + " > " + after(event)).toList();
  }

  ChangeSource source() {
    return source;
  }

  Feed feed(TableName name) throws SQLException {
    return source.open(table(name).cdc().name(), IMAGES);
  }

  static Read read(Cursor after, int maxBytes, String... partitions) {
    return new Read(
        Maps.toMap(List.of(partitions), Partition::unbounded), after, Hlc.MAX, maxBytes);
  }

  List<Partition> partitions(TableName name) {
    return table(name).lineage(table(name).cdc());
  }

  List<Partition> openPartitions() {
    return new Topology(partitions(T)).open();
  }

  static String before(PackedEvent event) {
    return text(event, event.before());
  }

  static String after(PackedEvent event) {
    return text(event, event.after());
  }

  private static String text(PackedEvent event, Row row) {
    List<Column> columns = event.schema().columns();
    return row == null ? "-" : text(columns.size(), column -> row.get(columns.get(column).label()));
  }

  private static String text(int columns, IntFunction<Object> value) {
    return IntStream.range(0, columns)
        .mapToObj(value)
        .map(String::valueOf)
        .collect(Collectors.joining(" "));
  }

  static <V> List<V> drain(Supplier<V> next) {
    return Stream.generate(next).takeWhile(Objects::nonNull).toList();
  }

  /** Applies events to a copy, checking that each starts from the row that the last one left. */
  static void replay(Iterable<PackedEvent> events, Map<Object, String> copy) {
    for (PackedEvent event : events) {
      Object key = event.key().get("K");
      assertThat(before(event)).isEqualTo(copy.getOrDefault(key, "-"));
      copy.compute(key, (unused, old) -> event.isDelete() ? null : after(event));
    }
  }

  /** The rows that a table's whole log adds up to, in key order. */
  List<String> replayed(TableName name) {
    Map<Object, String> copy = new TreeMap<>();
    replay(events(name), copy);
    return List.copyOf(copy.values());
  }

  static void assertFails(String sqlState, String message, Runnable work) {
    assertThatThrownBy(work::run)
        .hasMessageContaining(message)
        .isInstanceOfSatisfying(
            EngineException.class, failure -> assertThat(failure.sqlState()).isEqualTo(sqlState));
  }

  /** Runs numbered tasks side by side, and throws what any of them threw. */
  static void together(int count, IntConsumer task) {
    ExecutorService threads = Executors.newFixedThreadPool(count);
    try {
      CompletableFuture.allOf(
              IntStream.range(0, count)
                  .mapToObj(
                      number -> CompletableFuture.runAsync(() -> task.accept(number), threads))
                  .toArray(CompletableFuture[]::new))
          .join();
    } finally {
      threads.shutdown();
    }
  }

  @Override
  public void close() {
    source.close();
    db.close();
    if (url.contains(":mem:")) {
      Database.drop(url);
    }
  }
}
