package dev.braid.delivery;

import static dev.braid.reactor.TestDatabase.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Resources;
import com.google.common.primitives.Bytes;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Position;
import dev.braid.core.Start;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.schema.TableName;
import dev.braid.engine.database.Database;
import dev.braid.engine.group.Consumption;
import dev.braid.engine.jdbc.BraidDataSource;
import dev.braid.engine.storage.Entries;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.Store;
import dev.braid.engine.storage.View;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import dev.braid.reactor.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

/**
 * Opens what earlier releases have stored, with the answers that they gave. A sample is never
 * written again: a new format adds one. All were killed with commits that no table file has.
 *
 * <p>{@code first} is from before deliveries. {@code deliveries} was restored from a backup, and
 * then given a webhook that has halted, and a binlog. Those two have format 1, and {@code journal}
 * is the first in format 2, with one more table.
 */
@Timeout(120)
class StoredSamplesTest {
  private static final Clock THEN =
      Clock.fixed(Instant.parse("2025-06-01T02:10:00Z"), ZoneOffset.UTC);

  @TempDir Path folder;

  private String unpack(String sample) throws IOException {
    try (ZipInputStream zip =
        new ZipInputStream(Resources.getResource("samples/" + sample + ".zip").openStream())) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Path file = folder.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(zip, file);
      }
    }
    return "jdbc:braid:file:" + folder.resolve("data");
  }

  private static List<String> rows(Sql sql, String query) throws SQLException {
    return sql.list(
        query,
        row -> {
          StringJoiner text = new StringJoiner(" | ");
          for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
            text.add(row.getString(i));
          }
          return text.toString();
        });
  }

  private static String line(ChangeEvent event) {
    return event.id()
        + " "
        + event.table()
        + " "
        + event.operation()
        + " "
        + event.origin()
        + " "
        + event.key().toMap();
  }

  @ParameterizedTest
  @ValueSource(strings = {"first", "deliveries", "journal"})
  void aDatabaseGivesTheSameAnswersAndItsReadersGoOn(String sample) throws Exception {
    try (Database database = Database.open(unpack(sample), THEN);
        Sql sql = Sql.open(new BraidDataSource(database.url()));
        Braid braid = Braid.connect(database.url())) {
      // Each is a query or a stream's name, and then its rows or events.
      for (String answer :
          Files.readString(folder.resolve("answers")).substring(2).split("\n> ", -1)) {
        List<String> lines = answer.lines().toList();
        String asked = lines.get(0);
        assertThat(
                asked.startsWith("SELECT")
                    ? rows(sql, asked)
                    : braid.stream(asked)
                        .untilNow()
                        .events()
                        .map(StoredSamplesTest::line)
                        .collectList()
                        .block(PATIENCE))
            .as(asked)
            .isEqualTo(lines.subList(1, lines.size()));
      }
      assertThat(Consumption.of(database, TableName.parse("ring")).lostAfter(0)).isEqualTo(7);
      assertThat(
              sql.list(
                  "SHOW CONSUMER GROUPS ON s",
                  row -> row.getString("NAME") + " " + row.getString("KIND")))
          .containsExactly(
              "events WORKERS",
              "export EXTERNAL",
              "leased WORKERS",
              "polled POLLED",
              "transactions WORKERS",
              "unused UNUSED");
      assertThat(Consumption.of(database, TableName.parse("s")).committed("polled")).isEqualTo(12);

      sql.update("UPSERT INTO shop.orders (id, status) VALUES (21, 'last')");
      assertThat(rows(sql, "SELECT n FROM totals WHERE status = 'last'")).containsExactly("2");
      ChangeStream stream = braid.stream("s").untilNow();
      List<Long> seen = new CopyOnWriteArrayList<>();
      Function<Iterable<ChangeEvent>, Mono<Void>> note =
          events ->
              Mono.fromRunnable(() -> events.forEach(event -> seen.add(event.key().getLong("id"))));
      Position position = Position.parse(Files.readString(folder.resolve("position")));
      stream.from(Start.after(position)).events().collectList().flatMap(note).block(PATIENCE);
      for (String group : List.of("events", "leased")) {
        stream
            .group(group)
            .concurrency(1)
            .process(event -> note.apply(List.of(event)))
            .run()
            .block(PATIENCE);
      }
      stream
          .group("transactions")
          .processTransactions(commit -> note.apply(commit.changes()))
          .run()
          .block(PATIENCE);
      assertThat(seen).containsExactly(20L, 21L, 20L, 21L, 20L, 21L, 20L, 21L);
    }
  }

  @Test
  void aHaltedWebhookStaysSoAndABinlogGoesOn() throws Exception {
    try (Database database = Database.open(unpack("deliveries"), THEN);
        Sql sql = Sql.open(new BraidDataSource(database.url()))) {
      Path binlog = folder.resolve("data/binlog/binlog.13053601");
      byte[] before = Files.readAllBytes(binlog);
      sql.update("UPSERT INTO shop.orders (id, status) VALUES (21, 'in the binlog')");
      TestDatabase.waitUntil(
          () -> Bytes.indexOf(Files.readAllBytes(binlog), "in the binlog".getBytes(UTF_8)) > 0);

      assertThat(Files.readAllBytes(binlog)).startsWith(before);
      assertThat(
              sql.list(
                  "SHOW CHANGE STREAMS",
                  row ->
                      row.getString("DELIVERY")
                          + " "
                          + row.getString("DELIVERY_STATE")
                          + " "
                          + row.getString("LAST_ERROR")))
          .anyMatch(stream -> stream.startsWith("webhook HALTED The receiver answered 410"));
    }
  }

  @Test
  void aNewerGroupIsRefusedByName() throws Exception {
    try (Database database = Database.open(unpack("first"), THEN);
        Sql sql = Sql.open(new BraidDataSource(database.url()));
        Braid braid = Braid.connect(database.url())) {
      sql.update("UPDATE braid_groups SET group_state = 'group2' || SUBSTR(group_state, 7)");
      assertThatThrownBy(() -> braid.stream("s").group("events").info().block(PATIENCE))
          .hasMessageContainingAll("group events", "format 2", "upgrade");
    }
  }

  @Test
  void aNewerDeliveryIsRefusedByName() throws Exception {
    String url = unpack("deliveries");
    try (Store store = Store.open(folder.resolve("data"));
        View view = store.view()) {
      Entries streams =
          view.entries(
              Family.META,
              Layout.meta(Layout.DATABASE, Layout.Section.STREAM),
              Layout.meta(Layout.DATABASE, Layout.Section.TABLE));
      assertThat(streams.last()).isTrue();
      byte[] record = streams.value();
      record[Bytes.indexOf(record, "\1\6binlog".getBytes(UTF_8))] = 2;
      store.write(batch -> batch.put(Family.META, streams.key(), record));
    }
    assertThatThrownBy(() -> Database.open(url, THEN))
        .hasMessageContainingAll("delivery of LOG", "format 2");
  }
}
