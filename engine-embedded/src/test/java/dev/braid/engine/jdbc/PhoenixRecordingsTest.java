package dev.braid.engine.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Replays what Apache Phoenix 5.3.2 answered. */
public class PhoenixRecordingsTest {
  private static final Path RECORDINGS = Path.of("../engine-embedded/src/test/resources/phoenix");

  /**
   * Where a whole recording is marked as differing, the steps that the difference touches, counted
   * from 0. Those must differ, and all others must match.
   */
  private static final Map<String, Set<Integer>> TOUCHED =
      Map.of(
          "15-pk-only-upsert",
          Set.of(8, 9, 10, 13),
          "16-pk-only-table",
          Set.of(4, 7, 8),
          "24-cdc-properties",
          Set.of(1, 2, 3, 6, 7),
          "35-types-json",
          Set.of(4, 5),
          "48-limit-over-silent-rows",
          Set.of(10, 11, 12, 13, 14, 15, 16),
          "55-ttl-conditional-two-families",
          Set.of(0),
          "59-compaction-past-lookback",
          Set.of(15),
          "64-errors-use",
          Set.of(5, 8, 11, 15));

  /** It reads changes past their lookback, which the engine's upkeep may have removed already. */
  private static final String EITHER_WAY = "59-compaction-past-lookback, step 13";

  static List<String> recordings() throws IOException {
    try (Stream<Path> files = Files.list(RECORDINGS)) {
      return files
          .map(PhoenixRecordingsTest::read)
          .map(recording -> recording.get("name").stringValue())
          .sorted()
          .toList();
    }
  }

  /** The URL by which the replay reaches a database. */
  protected String wayTo(String url) {
    return url;
  }

  @ParameterizedTest
  @MethodSource("recordings")
  public void theEngineAnswersAsPhoenixDid(String name) throws SQLException {
    JsonNode recording = read(RECORDINGS.resolve(name + ".json"));
    // The sweep runs in the background, so its events are left to tests that wait for it.
    boolean swept = recording.path("differs").asString("").equals("ttl");
    assertThat(swept || TOUCHED.containsKey(name))
        .as("listed in TOUCHED")
        .isEqualTo(recording.has("differs"));
    JsonNode steps = recording.get("steps");
    try (Scratch database = new Scratch(this::wayTo)) {
      Replay replay = new Replay(database);
      for (int i = 0; i < steps.size(); i++) {
        JsonNode step = steps.get(i);
        Optional<String> difference = replay.difference(step);
        String place = name + ", step " + i;
        // A raw step repeats the query before it, and shares its mark.
        if (!steps.get(step.has("raw") ? i - 1 : i).has("differs")
            && !place.equals(EITHER_WAY)
            && !(swept && step.path("sql").asString("").contains("CDC JSON"))) {
          assertThat(difference.isPresent())
              .as("%s differs: %s%n%s", place, step.path("sql"), difference.orElse(""))
              .isEqualTo(TOUCHED.getOrDefault(name, Set.of()).contains(i));
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'sql': 'SELECT 1', 'expect': [[2]]}",
        "{'sql': 'SELECT 1', 'expect': []}",
        "{'sql': 'SELECT 1', 'expect': [['1']]}",
        "{'sql': 'SELECT 1, 2', 'expect': [['$t1', '$t1']]}",
        "{'sql': 'SELECT 1, 1', 'expect': [['$p1', '$p2']]}",
        "{'sql': 'SELECT 1', 'error': {'sqlState': '42M03'}}",
        "{'sql': 'SELECT * FROM nope', 'error': {'sqlState': '42703'}}",
        "{'sql': 'CREATE TABLE t (k INTEGER PRIMARY KEY)', 'updateCount': 1}"
      })
  void theReplayNoticesAnotherAnswer(String step) throws SQLException {
    try (Scratch database = new Scratch()) {
      JsonNode parsed = RecordedValues.JSON.readTree(step.replace('\'', '"'));
      assertThat(new Replay(database).difference(parsed)).isPresent();
    }
  }

  private static JsonNode read(Path file) {
    return RecordedValues.JSON.readTree(file);
  }
}
