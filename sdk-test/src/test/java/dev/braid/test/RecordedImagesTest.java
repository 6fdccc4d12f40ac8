package dev.braid.test;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.braid.core.ChangeEvent;
import dev.braid.core.Row;
import dev.braid.core.Scope;
import dev.braid.core.event.EventShape;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.sql.phoenix.table.EventDecoder;
import dev.braid.core.type.DataType;
import dev.braid.core.type.ImageDialect;
import dev.braid.core.type.SqlType;
import dev.braid.engine.database.Database;
import dev.braid.engine.jdbc.BraidDataSource;
import dev.braid.reactor.Braid;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Decodes the exact text that real Phoenix gave, and compares it with the engine's own events. */
class RecordedImagesTest {
  private static final Path RECORDINGS = Path.of("../engine-embedded/src/test/resources/phoenix");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "10-insert-update",
        "29-types-integers",
        "30-types-fractions",
        "31-types-text",
        "32-types-temporal",
        "33-types-binary",
        "34-types-array",
        "35-types-json"
      })
  void phoenixsTextGivesTheValuesThatWereWritten(String name) throws Exception {
    String url = Mirror.newUrl();
    JsonNode recorded = null;
    try (Sql sql = Sql.open(new BraidDataSource(url));
        Braid braid = Braid.connect(url)) {
      for (JsonNode step :
          JsonMapper.shared().readTree(RECORDINGS.resolve(name + ".json")).get("steps")) {
        if (step.has("raw")) {
          recorded = step.get("expect");
          break;
        } else if (step.has("sql") && !step.has("expect")) {
          sql.update(step.get("sql").asString());
        }
      }
      List<ChangeEvent> written = PhoenixFixture.events(braid.stream("c" + name.substring(0, 2)));

      assertThat(recorded.size()).isEqualTo(written.size()).isPositive();
      for (int i = 0; i < written.size(); i++) {
        ChangeEvent event = written.get(i);
        EventDecoder decoder =
            new EventDecoder(
                new EventShape(asOnPhoenix(event.schema()), EnumSet.allOf(Scope.class)),
                new ImageDialect(ZoneOffset.UTC));

        ChangeEvent decoded =
            decoder.pack(
                Iterables.getLast(recorded.get(i)).asString(),
                List.of(event.key().get("K")),
                "",
                event.version());
        assertThat(decoded.id()).isEqualTo(event.id());
        Row row = event.isDelete() ? event.before() : event.after();
        for (Column column : row.columns()) {
          assertThat((event.isDelete() ? decoded.before() : decoded.after()).get(column.label()))
              .isEqualTo(kept(column, row.get(column.label())));
        }
      }
    } finally {
      Database.drop(url);
    }
  }

  /** The engine keeps BSON as JSON, and Phoenix as bytes. */
  private static TableSchema asOnPhoenix(TableSchema schema) {
    return new TableSchema(
        schema.table(),
        schema.version(),
        schema.since(),
        schema.columns().stream()
            .map(
                column ->
                    column.name().equals("BS")
                        ? new Column(
                            column.id(), "", "BS", DataType.of(SqlType.VARBINARY), -1, false)
                        : column)
            .toList());
  }

  /** What Phoenix's text keeps of a value. */
  private static Object kept(Column column, Object value) {
    if (column.name().equals("BS")) {
      return HexFormat.of().parseHex("0c0000001061000100000000");
    }
    return switch (column.type().base()) {
      case DATE -> ((Instant) value).truncatedTo(ChronoUnit.DAYS);
      case TIME ->
          Instant.ofEpochSecond(
              LocalTime.ofInstant((Instant) value, ZoneOffset.UTC).toSecondOfDay());
      default -> value;
    };
  }
}
