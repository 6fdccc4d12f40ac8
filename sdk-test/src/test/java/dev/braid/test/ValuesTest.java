package dev.braid.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Operation;
import dev.braid.core.source.Page;
import dev.braid.reactor.Braid;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest extends PhoenixFixture {
  @Test
  void imagesArriveThoughAQueryWithNoHintHasNone() throws SQLException {
    create();
    phoenix.execute(put(1, 1), put(1, 2));

    assertThat(query("SELECT * FROM c", row -> row.getString("CDC JSON")))
        .containsOnly("{\"event_type\":\"upsert\"}");
    assertThat(events(stream))
        .extracting(ChangeEvent::operation)
        .containsExactly(Operation.INSERT, Operation.UPDATE);
    assertThat(history(stream)).containsExactly("1=1", "1=2");
  }

  @Test
  void valuesAreDecodedByTheirColumnsTypesAndTheServersZone() {
    ZoneId zone = ZoneId.of("Asia/Kolkata");
    phoenix.serverZone(zone);
    phoenix.execute(
        "CREATE TABLE t (k DATE PRIMARY KEY, d DATE, ts TIMESTAMP, n DECIMAL, e VARBINARY_ENCODED, a VARCHAR ARRAY)",
        "CREATE CDC c ON t",
        "UPSERT INTO t VALUES ('2024-03-05 13:14:15.678', '2024-03-05 13:14:15', '2024-03-05 13:14:15.678901', 100, X'00FF10', ARRAY['it''s', 'b,c'])");
    phoenix.expireRows("DELETE FROM t").reveal();
    Object[] row = {
      Instant.parse("2024-03-05T13:14:15.678Z"),
      Instant.parse("2024-03-05T00:00:00Z"),
      Instant.parse("2024-03-05T13:14:15.678901Z"),
      new BigDecimal("100"),
      new byte[] {0, -1, 16},
      List.of("it's", "b,c")
    };

    try (Braid zoned = Braid.connect(phoenix.dataSource(), SETTINGS.withServerZone(zone))) {
      List<ChangeEvent> events = events(zoned.stream("c"));
      assertThat(events.get(0).after().toMap().values().toArray()).containsExactly(row);
      assertThat(events.get(1).operation()).isEqualTo(Operation.TTL_DELETE);
      assertThat(events.get(1).before().toMap().values().toArray()).containsExactly(row);
    }
  }

  /** Paris differs from Berlin in 1976, and Havana from New York in the hour of a change. */
  @ParameterizedTest
  @ValueSource(
      strings = {"UTC", "GMT+05:45", "Europe/Paris", "America/Havana", "Australia/Lord_Howe"})
  void theServersZoneIsFoundWithoutASetting(String zone) {
    phoenix.serverZone(ZoneId.of(zone));
    phoenix.execute("CREATE TABLE t (k INTEGER PRIMARY KEY, ts TIMESTAMP)", "CREATE CDC c ON t");
    List<Instant> written =
        Stream.of(
                "1976-07-01T12:00:00Z",
                "2024-01-15T12:00:00.123456789Z",
                "2024-03-10T06:00:00Z",
                "2024-07-15T12:00:00Z")
            .map(Instant::parse)
            .toList();
    written.forEach(
        at -> phoenix.execute("UPSERT INTO t VALUES (" + written.indexOf(at) + ", '" + at + "')"));

    try (Braid unaware = Braid.connect(phoenix.dataSource(), SETTINGS)) {
      assertThat(events(unaware.stream("c")))
          .extracting(event -> event.after().get("ts"))
          .isEqualTo(written);
    }
  }

  @Test
  void aZoneThatIsNotTheServersIsRefusedEvenIfItAgreesInWinter() {
    phoenix.serverZone(ZoneId.of("Europe/London"));
    phoenix.execute(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, ts TIMESTAMP)",
        "CREATE CDC c ON t",
        "UPSERT INTO t VALUES (1, '2024-07-15 12:00:00')");

    try (Braid wrong =
        Braid.connect(phoenix.dataSource(), SETTINGS.withServerZone(ZoneId.of("UTC")))) {
      assertThatThrownBy(() -> events(wrong.stream("c")))
          .hasMessageContaining("are not in the zone UTC");
    }
  }

  @Test
  void aColumnThatComesBackWithAnotherTypeIsReadAsThatType() throws SQLException {
    phoenix.execute(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR, w INTEGER)",
        "CREATE CDC c ON t",
        "UPSERT INTO t VALUES (1, 'a', 1)");
    Walk walk = new Walk(feed(SETTINGS));
    walk.toNow();
    phoenix.execute(
        "ALTER TABLE t DROP COLUMN v",
        "ALTER TABLE t ADD v INTEGER",
        "UPSERT INTO t (k, v) VALUES (1, 5)");
    List<Page> pages = new ArrayList<>();
    dev.braid.reactor.TestDatabase.waitUntil(
        () -> pages.add(walk.step()) && !Iterables.getLast(pages).events().isEmpty());

    Page page = Iterables.getLast(pages);
    assertThat(page.events().get(0).after().toMap()).isEqualTo(Map.of("K", 1, "W", 1, "V", 5));
    assertThat(page.schemaChanges()).containsExactly(page.events().get(0).schema());
  }

  @Test
  void theEnginesOwnFunctionsAndTablesAreNotThere() throws SQLException {
    create();
    assertThatThrownBy(() -> query("SELECT LSN() FROM c", row -> 1))
        .hasMessageContaining("Phoenix has no LSN()");
    assertThatThrownBy(() -> query("SELECT * FROM SYSTEM.CDC_STATE", row -> 1))
        .hasMessageContaining("Table undefined");
    try (Connection connection = phoenix.dataSource().getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(put(1, 1));
      assertThat(statement.executeQuery("SELECT k FROM c").next())
          .as("auto-commit is off")
          .isFalse();
    }
  }
}
