package dev.braid.engine.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How the statements about streams are written, and how a wrong one is answered. */
class StreamSyntaxTest extends SqlFixture {
  @BeforeEach
  void createTables() throws SQLException {
    run(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER)",
        "CREATE TABLE u (k INTEGER PRIMARY KEY, v INTEGER)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          42M03 | s ON nope                                    | no table named NOPE
          42M04 | t ON t                                       | already exists
          42M04 | "*" ON t                                     | whole database
          0A000 | s ON t WITH (URL = 'https://secret')         | dev.braid:braid-delivery
          0A000 | s ON t WITH (RETENSION = '1d')               | Did you mean RETENTION?
          22023 | s ON t WITH (RETENTION = 'soon')             | such as '30m'
          22023 | s ON t WITH (MAX_EVENTS = 0)                 | above 0
          22023 | s ON t WITH (MAX_EVENTS = 1, max_events = 2) | twice
          22023 | s ON t WITH (INCLUDE = 'PRE')                | INSERT, UPDATE
          22023 | s ON t WITH (COMPACTION = 'all')             | 'key'
          22023 | s ON t WITH (KEY = 'k')                      | Add COMPACTION
          42703 | s ON t WITH (COMPACTION = 'key', KEY = 'id') | KEY names id
          """)
  void aWrongStreamIsRefusedWithItsCauseAndNotMade(String sqlState, String definition, String cause)
      throws SQLException {
    fails(sqlState, "CREATE CHANGE STREAM " + definition)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("secret");
    assertThat(rows("SHOW CHANGE STREAMS")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "max_events = 0",
        "INCLUDE = 'PRE'",
        "KEY = 'k'",
        "KEY = 'id', COMPACTION = 'key'",
        "KEYS"
      })
  void aWrongOptionIsPointedAt(String option) {
    assertThatThrownBy(
            () -> run("CREATE CHANGE STREAM s ON t WITH (RETENTION = 60,\n  " + option + ")"))
        .hasMessageEndingWith("(line 2, column 3)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2030-01-03",
        "2030-01-03 00:00:00",
        "2030-01-03 00:00",
        "2030-01-03T02:00:00+02:00",
        "2030-01-02 19:00:00 -0500",
        "2030-01-03t00:00:00.000z"
      })
  void anInstantHasAnOffsetOrASpaceOrIsADate(String midnight) throws SQLException {
    run("CREATE CHANGE STREAM s ON t", "CREATE CONSUMER GROUP g ON s");
    now.set(Instant.parse("2030-01-02T23:59:59.999Z"));
    run("UPSERT INTO t VALUES (1)");
    pass(Duration.ofMillis(1));
    run("UPSERT INTO t VALUES (2)");

    assertThat(rows("SHOW CHANGES FOR t SINCE '" + midnight + "'")).startsWith("2,");
    assertThat(rows("SHOW CHANGES FOR t SINCE ?", midnight)).startsWith("2,");
    run("ALTER CONSUMER GROUP g ON s SEEK '" + midnight + "'");
    assertThat(rows("SHOW CONSUMER GROUPS ON s")).startsWith("g,UNUSED,1,");
  }

  @Test
  void ifNotExistsDoesNotPassAStreamOfADroppedTableForOneOfItsNamesake() throws SQLException {
    String create = "CREATE CHANGE STREAM IF NOT EXISTS s ON t, u";
    run(create, create);
    run("DROP TABLE u", "CREATE TABLE u (k INTEGER PRIMARY KEY)");

    fails("42M04", create).hasMessageContaining("does not capture today's U");
    run("CREATE CHANGE STREAM IF NOT EXISTS s ON t");
    pass(Duration.ofDays(8));
    run("ALTER TABLE t COMPACT");
    fails("42M04", create);
  }

  @Test
  void aTableInPlaceOfAStreamIsToldWhatToName() throws SQLException {
    fails("42M03", "SHOW CONSUMER GROUPS ON t")
        .hasMessageContaining("needs a stream, and T is a table. Create one first.");
    run("CREATE CHANGE STREAM s ON t");
    fails("42M03", "SHOW CONSUMER GROUPS ON t").hasMessageContaining("such as S.");
  }

  @Test
  void aGroupIsNotMovedIntoTheFuture() throws SQLException {
    run("CREATE CHANGE STREAM s ON t", "CREATE CONSUMER GROUP g ON s");
    fails("22000", "ALTER CONSUMER GROUP g ON s SEEK '2099-01-01'")
        .hasMessageContaining("still to come");
  }

  @Test
  void aTimeWithNoDateIsNoMomentOfAStream() throws SQLException {
    run("CREATE CHANGE STREAM s ON t", "CREATE CONSUMER GROUP g ON s");
    fails("22005", "ALTER CONSUMER GROUP g ON s SEEK '09:30:00'")
        .hasMessageContaining("2024-01-15");
    fails("22005", "SHOW CHANGES FOR t SINCE '09:30:00'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"''", "' '", "\"\""})
  void aGroupNeedsAName(String name) throws SQLException {
    run("CREATE CHANGE STREAM s ON t");
    fails("22023", "CREATE CONSUMER GROUP " + name + " ON s");
  }
}
