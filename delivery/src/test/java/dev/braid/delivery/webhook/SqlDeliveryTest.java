package dev.braid.delivery.webhook;

import static dev.braid.reactor.TestDatabase.waitUntil;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.core.lineage.Cursor;
import dev.braid.engine.database.Database;
import dev.braid.engine.syntax.Parsed;
import dev.braid.engine.syntax.Stmt;
import dev.braid.engine.syntax.StreamStmt;
import java.net.URI;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Deliveries that are declared in SQL, with a webhook as the output. */
@Timeout(90)
class SqlDeliveryTest {
  private static final String TABLE = "CREATE TABLE t (id BIGINT PRIMARY KEY, v VARCHAR)";

  private final Inbox inbox = new Inbox();
  @TempDir Path folder;
  private String url;

  @BeforeEach
  void name() {
    url = "jdbc:braid:file:" + folder.resolve("data");
  }

  @AfterEach
  void stop() {
    inbox.close();
  }

  private String create(String on) {
    return "CREATE CHANGE STREAM s ON " + on + " WITH (URL = '" + inbox.url() + "')";
  }

  @Test
  void theCreateShowsItsSecretOnceAndShowNever() throws Exception {
    try (Statements sql = new Statements(url)) {
      String create =
          "CREATE CHANGE STREAM IF NOT EXISTS s ON * WITH (URL = '"
              + inbox.url().replace("//", "//me:hunter%402@")
              + "/0123456789abcdefghijkl?key=hush', RETRY = 3, TIMEOUT = '5s', RETENTION = '1d')";
      String secret = sql.run(TABLE, create).get(0).get("SECRET");
      assertThat(sql.run(create).get(0)).containsEntry("SECRET", null);
      sql.run("UPSERT INTO t VALUES (1, 'a')");
      inbox.awaitAccepted(1);
      waitUntil(() -> sql.stream().get("LAG_MILLIS").equals("0"));

      inbox.verify(secret);
      assertThat(inbox.accepted())
          .as("the group's own writes are not captured")
          .containsExactly("1=a");
      assertThat(inbox.posts.get(0).path()).isEqualTo("/hook/0123456789abcdefghijkl?key=hush");
      assertThat(inbox.posts.get(0).header("Authorization"))
          .isEqualTo("Basic " + Base64.getEncoder().encodeToString("me:hunter@2".getBytes(UTF_8)));
      assertThat(sql.stream())
          .containsEntry("DELIVERY", "webhook")
          .containsEntry("TARGET", inbox.url() + "/...")
          .containsEntry("DELIVERY_STATE", "RUNNING")
          .containsEntry("OPTIONS", "RETENTION = '1d'");
      assertThat(sql.stream().toString()).doesNotContain(secret, "hunter", "hush");
    }
  }

  @Test
  void aCallThatWouldDiscardTheSecretCreatesNoStream() throws SQLException {
    try (Statements sql = new Statements(url);
        Statement plain = sql.connection.createStatement();
        PreparedStatement prepared = sql.connection.prepareStatement(create("t"))) {
      sql.run(TABLE);
      plain.addBatch(create("t"));
      prepared.addBatch();
      assertThat(
              List.<ThrowingCallable>of(
                  () -> plain.executeUpdate(create("t")),
                  plain::executeBatch,
                  prepared::executeUpdate,
                  prepared::executeBatch))
          .allSatisfy(call -> assertThatThrownBy(call).hasMessageContaining("Give a SECRET"));
      assertThat(sql.run("SHOW CHANGE STREAMS")).isEmpty();

      assertThat(plain.executeUpdate(create("t").replace("')", "', SECRET = 'mine')"))).isZero();
      assertThat(sql.stream()).containsEntry("DELIVERY", "webhook");
    }
  }

  @Test
  void aWrongOptionIsPointedAt() throws SQLException {
    try (Statements sql = new Statements(url)) {
      sql.run(TABLE, create("t"));
      for (String option : List.of("SECRT = 'x'", "retry = 'often'", "DELIVERY = 'pigeon'")) {
        for (String start :
            List.of("CREATE CHANGE STREAM n ON t WITH", "ALTER CHANGE STREAM s SET")) {
          assertThatThrownBy(
                  () -> sql.run(start + " (URL = '" + inbox.url() + "',\n  " + option + ")"))
              .hasMessageEndingWith("(line 2, column 3)");
        }
      }
    }
  }

  @Test
  void aWrongUrlAndAnOldSecretAreReplacedWithNothingLost() throws Exception {
    String secret = Webhook.newSecret();
    try (Inbox wrong = new Inbox();
        Statements sql = new Statements(url)) {
      wrong.otherwise = 404;
      sql.run(
          TABLE,
          "CREATE CHANGE STREAM s ON t WITH (URL = '" + wrong.url() + "', TIMEOUT = 9)",
          "UPSERT INTO t VALUES (1, 'a'), (2, 'b')");
      waitUntil(() -> sql.stream().get("STATE").equals("HALTED"));
      for (String refused :
          List.of("URL = 'nowhere'", "RETENTION = '1h'", "DELIVERY = 'binlog'", "SECRT = 'x'")) {
        assertThatThrownBy(() -> sql.run("ALTER CHANGE STREAM s SET (" + refused + ")"))
            .isInstanceOf(SQLException.class);
      }
      assertThat(sql.stream()).containsEntry("TARGET", wrong.url());

      sql.run(
          "alter change stream s set (url = '" + inbox.url() + "', secret = '" + secret + "')",
          "ALTER CHANGE STREAM s RESUME");
      assertThat(inbox.awaitAccepted(2)).containsExactly("1=a", "2=b");
      assertThat(inbox.posts.get(0).id()).isEqualTo(wrong.posts.get(0).id());
    }
    try (Statements sql = new Statements(url)) {
      sql.run(
          "UPSERT INTO t VALUES (3, 'c')",
          "ALTER CHANGE STREAM s SET (TIMEOUT = 20)",
          "UPSERT INTO t VALUES (4, 'd')");
      waitUntil(() -> inbox.accepted().contains("4=d"));
    }
    assertThat(inbox.accepted().stream().distinct()).containsExactly("1=a", "2=b", "3=c", "4=d");
    inbox.verify(secret);
  }

  @Test
  void oneChangeOfACommitCanBeSkippedByItsLsn() throws Exception {
    try (Statements sql = new Statements(url)) {
      inbox.script.add(400);
      sql.run(TABLE, create("t"), "UPSERT INTO t VALUES (1, 'bad'), (2, 'b'), (3, 'c')");
      waitUntil(() -> sql.stream().get("STATE").equals("HALTED"));
      String lsn = sql.run("SHOW CHANGES FOR t").get(0).get("LSN");

      sql.run(
          "ALTER CONSUMER GROUP delivery ON s SEEK AFTER " + lsn, "ALTER CHANGE STREAM s RESUME");
      assertThat(inbox.awaitAccepted(2)).containsExactly("2=b", "3=c");
    }
  }

  @Test
  void aShortRunDeliversBeforeItClosesAndTheNextResumes() throws Exception {
    try (Statements sql = new Statements(url)) {
      sql.run(TABLE, create("t"));
      inbox.otherwise = 503;
      sql.run("UPSERT INTO t VALUES (1, 'a')");
      inbox.awaitPosts(1);
    }
    // Only a database that has closed can be opened with a clock of its own.
    inbox.otherwise = 200;
    try (Database reopened =
            Database.open(url, Clock.offset(Clock.systemUTC(), Duration.ofSeconds(1)));
        Statements sql = new Statements(reopened.url())) {
      inbox.awaitAccepted(1);
      sql.run("UPSERT INTO t VALUES (1, 'b')");
    }
    assertThat(inbox.accepted()).containsExactly("1=a", "1=b");
    assertThat(inbox.posts.stream().map(Inbox.Post::id).distinct()).hasSize(2);
  }

  @Test
  void aRefusalHaltsUntilResumeAlsoAcrossARestartAndForMonths() throws Exception {
    inbox.script.add(410);
    try (Statements sql = new Statements(url)) {
      sql.run(TABLE, create("t"), "UPSERT INTO t VALUES (1, 'a')");
      waitUntil(() -> sql.stream().get("STATE").equals("HALTED"));
      sql.run("UPSERT INTO t VALUES (1, 'b')");
    }
    try (Database later = Database.open(url, Clock.offset(Clock.systemUTC(), Duration.ofDays(90)));
        Statements sql = new Statements(later.url())) {
      sql.run("ALTER TABLE t COMPACT");
      assertThat(sql.stream())
          .containsEntry("DELIVERY_STATE", "HALTED")
          .containsEntry("HELD_BY", "delivery");
      assertThat(sql.stream().get("LAST_ERROR")).contains("410");
      assertThat(Long.parseLong(sql.stream().get("LAG_MILLIS"))).isPositive();
      assertThat(inbox.posts).hasSize(1);

      sql.run("ALTER CHANGE STREAM s RESUME");
      assertThat(inbox.awaitAccepted(2)).containsExactly("1=a", "1=b");
      assertThat(inbox.posts.get(1).id()).isEqualTo(inbox.posts.get(0).id());
    }
  }

  @Test
  void aSeekPassesARequestThatIsRefused() throws Exception {
    inbox.script.add(400);
    try (Statements sql = new Statements(url)) {
      sql.run(TABLE, create("t"), "UPSERT INTO t VALUES (1, 'a')");
      waitUntil(() -> sql.stream().get("STATE").equals("HALTED"));
      assertThatThrownBy(() -> sql.run("DROP CONSUMER GROUP delivery ON s"))
          .hasMessageContaining("own delivery");
      sql.run(
          "ALTER CONSUMER GROUP delivery ON s SEEK NOW",
          "ALTER CHANGE STREAM s RESUME",
          "UPSERT INTO t VALUES (2, 'b')");
      assertThat(inbox.awaitAccepted(1)).containsExactly("2=b");
    }
  }

  @Test
  void itObeysPauseResumeAndDrop() throws Exception {
    try (Statements sql = new Statements(url)) {
      sql.run(TABLE, create("t"), "ALTER CHANGE STREAM s PAUSE", "UPSERT INTO t VALUES (1, 'a')");
    }
    try (Statements sql = new Statements(url)) {
      assertThat(sql.stream()).containsEntry("DELIVERY_STATE", "PAUSED");
      assertThat(inbox.posts).isEmpty();
      sql.run("ALTER CHANGE STREAM s RESUME");
      inbox.awaitAccepted(1);
      sql.run("DROP CHANGE STREAM s", "UPSERT INTO t VALUES (2, 'b')");
      assertThat(sql.run("SELECT * FROM braid_groups")).isEmpty();
      sql.run(create("t"), "UPSERT INTO t VALUES (3, 'c')");
      assertThat(inbox.awaitAccepted(2)).containsExactly("1=a", "3=c");
    }
  }

  @Test
  void changesThatALimitRemovedHaltItByName() throws Exception {
    try (Statements sql = new Statements(url)) {
      sql.run(
          TABLE,
          create("t").replace("')", "', MAX_EVENTS = 1)"),
          "ALTER CHANGE STREAM s PAUSE",
          "UPSERT INTO t VALUES (1, 'a'), (2, 'b')",
          "ALTER CHANGE STREAM s RESUME");
      waitUntil(() -> sql.stream().get("STATE").equals("HALTED"));
      assertThat(sql.stream().get("LAST_ERROR")).contains("expired");
      assertThat(inbox.posts).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      URL = 'ftp://hush@127.0.0.1'                   | http or https
      URL = 'http://me:hush@127.0.0.1/a b'           | not a URL
      URL = '$', SECRET = 'whsec_hush!'              | SECRET
      URL = '$', SECRET = ''                         | SECRET
      URL = '$', SECERT = 'hush'                     | Did you mean SECRET?
      URL = '$', TIMEOUT = 'soon'                    | TIMEOUT
      URL = '$', RETRY = -1                          | RETRY
      URL = '$', url = '$'                           | given twice
      URL = '$', "sasl.jaas.config" = 'hush'         | not supported by a webhook
      DELIVERY = 'pigeon'                            | webhook
      DELIVERY = 'webhook'                           | URL is missing
      SECRET = 'hush'                                | no URL or DELIVERY
      """)
  void aWrongOptionMakesNothingAndShowsNoValue(String options, String message) throws SQLException {
    String memory = "jdbc:braid:mem:" + UUID.randomUUID();
    try (Statements sql = new Statements(memory)) {
      assertThatThrownBy(
              () ->
                  sql.run(
                      TABLE,
                      "CREATE CHANGE STREAM s ON t WITH ("
                          + options.replace("$", inbox.url())
                          + ")"))
          .isInstanceOf(SQLException.class)
          .hasMessageContaining(message)
          .hasMessageNotContaining("hush");
      assertThat(sql.run("SHOW CHANGE STREAMS")).isEmpty();
    } finally {
      Database.drop(memory);
    }
  }

  /** Those that name other hosts are checked as written, and not run. */
  @Test
  void theStatementsOfTheVocabularyAreTakenAsWritten() throws SQLException {
    try (Statements sql = new Statements(url);
        Database database = Database.open(url)) {
      sql.run(
          "CREATE TABLE orders (id BIGINT PRIMARY KEY, total DECIMAL)",
          "CREATE TABLE users (id BIGINT PRIMARY KEY)",
          "CREATE CHANGE STREAM order_events ON orders",
          "CREATE CHANGE STREAM user_state ON users WITH (COMPACTION = 'key', KEY = 'id')",
          "SHOW CHANGES FOR orders SINCE '2024-01-15T00:00:00Z' LIMIT 1000",
          "DROP CHANGE STREAM order_events",
          "CREATE CHANGE STREAM order_changes ON orders",
          "CREATE MATERIALIZED VIEW order_stats STREAMING AS SELECT time_bucket('5 minutes', event_time) AS bucket, count(*), sum(total) FROM order_changes WHERE event_type = 'INSERT' GROUP BY bucket");
      List<String> kinds = new ArrayList<>();
      for (String options :
          List.of(
              "URL = 'https://hooks.example.com/orders'",
              "DELIVERY = 'kafka', BROKERS = 'localhost:9092', TOPIC = 'orders'")) {
        StreamStmt.Create create =
            (StreamStmt.Create)
                Parsed.of("CREATE CHANGE STREAM order_events ON orders\nWITH (" + options + ");")
                    .statement();
        kinds.add(
            database
                .streams()
                .declare(
                    create.options().stream()
                        .collect(Collectors.toMap(Stmt.Setting::name, Stmt.Setting::value)))
                .kind());
      }
      assertThat(kinds).containsExactly("webhook", "kafka");
    }
  }

  @Test
  void aCursorFromBeforeItsTableWasCapturedMakesNoStream() throws SQLException {
    try (Statements sql = new Statements(url)) {
      String create =
          "CREATE CHANGEFEED FOR TABLE t INTO 'kafka://"
              + URI.create(inbox.url()).getAuthority()
              + "' WITH cursor = '2024-01-15T00:00:00Z'";
      assertThatThrownBy(() -> sql.run(TABLE, create))
          .hasMessageContaining("no stream or CDC object captures");
      assertThatThrownBy(() -> sql.run("CREATE CDC c ON t", create))
          .hasMessageContaining("it has those after");
      for (String same :
          List.of("2024-01-15", "2024-01-15 00:00:00", "2024-01-15T02:00:00+02:00")) {
        assertThatThrownBy(() -> sql.run(create.replace("2024-01-15T00:00:00Z", same)))
            .hasMessageContaining(
                "after " + Cursor.before(Instant.parse("2024-01-15T00:00:00Z")).timestamp());
      }
      assertThat(sql.run("SHOW CHANGE STREAMS")).isEmpty();
    }
  }

  @Test
  void aReadOnlyConnectionCreatesNone() throws SQLException {
    try (Statements sql = new Statements(url)) {
      sql.run(TABLE);
      sql.connection.setReadOnly(true);
      for (String create : List.of(create("t"), "CREATE CHANGEFEED FOR TABLE t INTO 'none://'")) {
        assertThatThrownBy(() -> sql.run(create)).hasMessageContaining("read-only");
      }
    }
  }

  @Test
  void withoutTheModuleADatabaseOpensKeepsItsChangesAndSaysSo() throws Exception {
    try (Statements sql = new Statements(url)) {
      sql.run(TABLE, create("t"));
    }
    String module =
        Path.of(Webhook.class.getProtectionDomain().getCodeSource().getLocation().toURI())
            .toString();
    try (OtherProcess bare =
        new OtherProcess(
            entry -> !entry.equals(module),
            url,
            "UPSERT INTO t VALUES (1, 'a')",
            "SHOW CHANGE STREAMS")) {
      assertThat(bare.printed).contains("STATE=HALTED", "dev.braid:braid-delivery");
    }
    try (Statements sql = new Statements(url)) {
      assertThat(inbox.awaitAccepted(1)).containsExactly("1=a");
      assertThat(sql.stream()).containsEntry("STATE", "ACTIVE");
    }
  }

  @Test
  void afterAKillTheRequestInFlightComesAgainAsItWasThoughItsEventIsCompactedAway()
      throws Exception {
    String secret = Webhook.newSecret();
    inbox.script.add(Inbox.HANG);
    try (OtherProcess ignored =
        new OtherProcess(
            entry -> true,
            url,
            TABLE,
            create("t").replace("')", "', COMPACTION = 'key', SECRET = '" + secret + "')"),
            "UPSERT INTO t VALUES (1, 'a')")) {
      inbox.awaitPosts(1);
    }
    inbox.otherwise = 500;
    try (Statements sql = new Statements(url)) {
      sql.run(
          "ALTER CHANGE STREAM s PAUSE",
          "ALTER TABLE t SPLIT AT (1)",
          "UPSERT INTO t VALUES (1, 'b')",
          "ALTER TABLE t COMPACT");
      inbox.otherwise = 200;
      sql.run("ALTER CHANGE STREAM s RESUME");
      assertThat(inbox.awaitAccepted(2)).containsExactly("1=a", "1=b");
    }
    assertThat(inbox.posts.stream().map(Inbox.Post::id).distinct()).hasSize(2);
    inbox.verify(secret);
  }
}
