package dev.braid.test.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.braid.core.ChangeEvent;
import dev.braid.core.Operation;
import dev.braid.core.Scope;
import dev.braid.core.SourceSettings;
import dev.braid.core.Start;
import dev.braid.core.StreamReplacedException;
import dev.braid.core.UnknownStreamException;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.schema.TableName;
import dev.braid.core.source.ChangeSource;
import dev.braid.core.source.Feed;
import dev.braid.core.source.Page;
import dev.braid.core.source.Read;
import dev.braid.core.sql.SqlSource;
import dev.braid.core.time.Hlc;
import dev.braid.reactor.Braid;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.Disposable;

/** What the SQL source takes for granted about a real cluster's answers. */
@EnabledIfSystemProperty(named = Cluster.URL_PROPERTY, matches = ".+")
class ClusterSourceTest {
  private static final SourceSettings SETTINGS =
      SourceSettings.defaults()
          .withSettleTime(Duration.ofMillis(500))
          .withMaxLookback(Duration.ofMinutes(10));

  private final Braid braid = Braid.connect(Cluster.dataSource(), SETTINGS);
  private String table = Cluster.name();
  private final String cdc = table + "_CDC";

  @AfterEach
  void drop() throws SQLException {
    braid.close();
    Cluster.execute("DROP TABLE IF EXISTS " + table);
  }

  private void create(String columns) throws SQLException {
    Cluster.execute("CREATE TABLE " + table + " " + columns);
    Cluster.execute("CREATE CDC " + cdc + " ON " + table);
  }

  private List<ChangeEvent> read(Start start) {
    return braid.stream(cdc).from(start).untilNow().events().collectList().block(Cluster.PATIENCE);
  }

  @Test
  void everyTypeArrivesAsItWasWrittenInAChangeAndInASnapshot() throws SQLException {
    create(
        "(K TIMESTAMP NOT NULL PRIMARY KEY, L BIGINT, U UNSIGNED_INT, D DECIMAL, D2 DECIMAL(10,2), F FLOAT, B BOOLEAN,"
            + " C CHAR(5), V VARCHAR, TS TIMESTAMP, VB VARBINARY, BI BINARY(3), VE VARBINARY_ENCODED, IA INTEGER ARRAY,"
            + " VA VARCHAR ARRAY, J JSON, G.N VARCHAR)");
    Instant instant = Instant.parse("2024-03-05T13:14:15.678901234Z");
    byte[] bytes = {0, -1, 16};
    Cluster.execute(
        "UPSERT INTO "
            + table
            + " VALUES (?, 9223372036854775807, 7, 100, 1.5, 0.1, TRUE, 'ab', 'é😀\"', ?, ?, ?, ?,"
            + " ARRAY[1, 2], ARRAY['b,c', 'it''s'], '{\"a\": 1}', NULL)",
        java.sql.Timestamp.from(instant),
        java.sql.Timestamp.from(instant),
        bytes,
        bytes,
        bytes);

    for (Start start : List.of(Start.earliest(), Start.snapshot())) {
      assertThat(read(start))
          .singleElement()
          .satisfies(
              event ->
                  assertThat(event.after().toMap().values().toArray())
                      .containsExactly(
                          instant,
                          Long.MAX_VALUE,
                          7,
                          new BigDecimal("100"),
                          new BigDecimal("1.50"),
                          0.1f,
                          true,
                          "ab",
                          "é😀\"",
                          instant,
                          bytes,
                          bytes,
                          bytes,
                          List.of(1, 2),
                          List.of("b,c", "it's"),
                          "{\"a\": 1}",
                          null));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      INTEGER NOT NULL | INTEGER NOT NULL   | A, B           |
      VARCHAR          | VARCHAR            | A DESC, B DESC |
      VARCHAR          | DECIMAL            | A, B DESC      | SALT_BUCKETS=1
      DATE NOT NULL    | VARCHAR            | A DESC, B      |
      """)
  void pagesResumeInsideAMillisecondAndASnapshotWhateverTheKey(
      String a, String b, String key, String options) throws SQLException {
    create(
        "(A "
            + a
            + ", B "
            + b
            + ", N INTEGER CONSTRAINT PK PRIMARY KEY ("
            + key
            + ")) "
            + Objects.toString(options, ""));
    int rows = 3_000;
    try (Sql sql = Sql.open(Cluster.dataSource("UpsertBatchSize=" + rows))) {
      sql.connection().setAutoCommit(false);
      for (int n = 0; n < rows; n++) {
        // A key of nothing but NULLs cannot be stored.
        sql.update(
            "UPSERT INTO " + table + " VALUES (?, ?, ?)",
            part(a, n / 250),
            part(b, n < 250 ? n + 1 : n % 250),
            n);
      }
      sql.connection().commit();
    }
    Cluster.awaitEnabled(table);
    Feed feed =
        SqlSource.of(Cluster.dataSource(), SETTINGS)
            .open(TableName.parse(cdc), EnumSet.allOf(Scope.class));
    Hlc end = feed.now();

    List<PackedEvent> changes = new ArrayList<>();
    for (Partition partition : feed.topology().partitions()) {
      changes.addAll(pages(feed, partition, feed.earliest(), end));
    }
    assertThat(changes.stream().map(PackedEvent::timestamp).distinct()).hasSize(1);
    for (List<PackedEvent> events :
        List.of(
            changes,
            pages(feed, Partition.unbounded(Partition.SNAPSHOT), Cursor.after(end), Hlc.MAX))) {
      assertThat(events).noneMatch(PackedEvent::isLate);
      assertThat(events.stream().mapToInt(event -> event.after().getInt("N")).sorted().toArray())
          .isEqualTo(IntStream.range(0, rows).toArray());
    }
  }

  /** Values of which some are prefixes of others, and NULL where the type allows it. */
  private static Object part(String type, int n) {
    return switch (type) {
      case "VARCHAR" -> n == 0 ? null : Integer.toString(n);
      case "DECIMAL" -> n == 0 ? null : BigDecimal.valueOf(n - 100, 1);
      case "DATE NOT NULL" -> Instant.ofEpochMilli(n);
      default -> n - 5;
    };
  }

  private static List<PackedEvent> pages(Feed feed, Partition partition, Cursor start, Hlc end)
      throws SQLException {
    List<PackedEvent> events = new ArrayList<>();
    for (Cursor at = start; !at.isDrained() && at.resolved().compareTo(end) < 0; ) {
      Page page = feed.read(new Read(Map.of(partition.id(), partition), at, end, 9_000));
      events.addAll(page.events());
      at = page.next();
    }
    return events;
  }

  @Test
  void columnsComeAndGoWhileItReadsUnderQuotedNames() throws SQLException {
    String name = "\"cdc_" + table + "\"";
    table = "\"sales\".\"t" + table + "\"";
    Cluster.execute(
        "CREATE TABLE "
            + table
            + " (\"id\" INTEGER PRIMARY KEY, \"with space\" VARCHAR, F1.B INTEGER) DEFAULT_COLUMN_FAMILY='F1'");
    Cluster.execute("CREATE CDC " + name + " ON " + table);
    List<ChangeEvent> events = new CopyOnWriteArrayList<>();
    Disposable reading = braid.stream("\"sales\"." + name).ordered().subscribe(events::add);
    Cluster.execute("UPSERT INTO " + table + " VALUES (1, 'a', 1)");
    await().atMost(Cluster.PATIENCE).until(() -> events.size() == 1);
    Cluster.execute("ALTER TABLE " + table + " DROP COLUMN B");
    Cluster.execute("ALTER TABLE " + table + " ADD B VARCHAR, \"g\".C BIGINT");
    Cluster.execute("UPSERT INTO " + table + " (\"id\", B, \"g\".C) VALUES (1, '2', 3)");
    await().atMost(Cluster.PATIENCE).until(() -> events.size() == 2);
    reading.dispose();

    assertThat(events)
        .extracting(event -> event.after().toMap())
        .containsExactly(
            Map.of("id", 1, "with space", "a", "B", 1),
            Map.of("id", 1, "with space", "a", "B", "2", "g.C", 3L));
    assertThat(events)
        .extracting(ChangeEvent::operation)
        .containsExactly(Operation.INSERT, Operation.UPDATE);
  }

  @Test
  void keyOnlyUpsertsDoNotHideTheEventsBehindThem() throws SQLException {
    create("(K INTEGER PRIMARY KEY, V INTEGER)");
    Cluster.execute(
        "UPSERT INTO "
            + table
            + " (K) VALUES "
            + IntStream.range(0, 600)
                .mapToObj(k -> "(" + k + ")")
                .collect(Collectors.joining(", ")));
    Cluster.execute("UPSERT INTO " + table + " VALUES (1000, 1)");
    assertThat(read(Start.earliest()))
        .extracting(event -> event.key().getInt("K"))
        .containsExactly(1000);
  }

  @Test
  void wrongNamesAndADroppedStreamAreNamed() throws SQLException {
    Cluster.execute("CREATE TABLE " + table + " (K INTEGER PRIMARY KEY, V INTEGER)");
    assertThatThrownBy(() -> braid.stream(table).events().blockFirst(Cluster.PATIENCE))
        .hasMessageContaining("is a table with no CDC");
    assertThatThrownBy(() -> read(Start.now())).isInstanceOf(UnknownStreamException.class);

    Cluster.execute("CREATE CDC " + cdc + " ON " + table);
    Cluster.awaitEnabled(table);
    Feed feed =
        SqlSource.of(Cluster.dataSource(), SETTINGS).open(TableName.parse(cdc), Set.of(Scope.POST));
    Cluster.execute("DROP CDC " + cdc + " ON " + table);
    Cluster.execute("CREATE CDC " + cdc + " ON " + table);
    assertThatThrownBy(feed::topology).isInstanceOf(StreamReplacedException.class);
  }

  @Test
  void aCdcOnAViewIsRefusedByName() throws SQLException {
    Cluster.execute("CREATE TABLE " + table + " (K INTEGER PRIMARY KEY, V INTEGER)");
    Cluster.execute("CREATE VIEW " + table + "_V AS SELECT * FROM " + table + " WHERE K > 5");
    Cluster.execute("CREATE CDC " + cdc + " ON " + table + "_V");
    table += " CASCADE";

    assertThatThrownBy(() -> read(Start.earliest())).hasMessageContaining("one on a view");
  }

  @Test
  void aKeyColumnThatIsAddedEndsTheReaderByName() throws SQLException {
    create("(K VARCHAR PRIMARY KEY, V INTEGER)");
    Cluster.execute("UPSERT INTO " + table + " VALUES ('a', 1)");
    assertThat(read(Start.earliest())).hasSize(1);
    Cluster.execute("ALTER TABLE " + table + " ADD K2 VARCHAR PRIMARY KEY");
    Cluster.execute("UPSERT INTO " + table + " (K, K2, V) VALUES ('a', 'b', 2)");

    assertThatThrownBy(() -> read(Start.earliest())).hasMessageContaining("a key column is added");
  }

  @Test
  void theLookbackCanComeFromTheClientsConfiguration(@TempDir Path folder) throws Exception {
    Files.writeString(
        folder.resolve("hbase-site.xml"),
        "<configuration><property><name>phoenix.max.lookback.age.seconds</name><value>1</value></property></configuration>");
    create("(K INTEGER PRIMARY KEY, V INTEGER)");
    ChangeSource source =
        SqlSource.of(Cluster.dataSource(Cluster.client(folder)), SourceSettings.defaults());
    assertThatThrownBy(() -> source.open(TableName.parse(cdc), Set.of(Scope.POST)))
        .hasMessageContaining("max lookback of 1000 ms");
  }

  @Test
  void oneOfManyRacingSwapsWinsAndNoneBringsADeletedGroupBack() throws Exception {
    CheckpointStore store = CheckpointStore.jdbc(Cluster.dataSource());
    CheckpointStore.Key key = new CheckpointStore.Key(cdc, "it's");
    ExecutorService racers = Executors.newFixedThreadPool(4);
    String version = null;
    for (int round = 0; round < 20; round++) {
      String expected = version;
      List<Callable<CheckpointStore.Entry>> swaps = new ArrayList<>();
      for (int racer = 0; racer < 4; racer++) {
        CheckpointStore.Entry next =
            new CheckpointStore.Entry(round + "-" + racer, "state " + round + "-" + racer);
        swaps.add(() -> CheckpointStore.jdbc(Cluster.dataSource()).swap(key, expected, next));
      }
      Set<CheckpointStore.Entry> seen = new HashSet<>();
      for (Future<CheckpointStore.Entry> swap : racers.invokeAll(swaps)) {
        seen.add(swap.get());
      }
      assertThat(seen).containsExactly(store.load(key));
      version = store.load(key).version();
      assertThat(version).startsWith(round + "-");
      assertThat(store.load(key).state()).isEqualTo("state " + version);
    }
    racers.shutdown();
    assertThat(store.groups(cdc)).containsExactly("it's");

    store.delete(key);
    for (int attempt = 0; attempt < 2; attempt++) {
      assertThat(store.swap(key, version, new CheckpointStore.Entry("stale", "state"))).isNull();
    }
    assertThat(store.groups(cdc)).isEmpty();
    CheckpointStore.Entry fresh = new CheckpointStore.Entry("fresh", "state");
    assertThat(store.swap(key, null, fresh)).isEqualTo(fresh);
    store.delete(key);
  }
}
