package dev.braid.server.api;

import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.schema.TableName;
import dev.braid.core.source.ChangeSource;
import dev.braid.core.source.Feed;
import dev.braid.reactor.http.HttpSourceProvider;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ServedDeliveryTest extends Served {
  private final Hook hook = new Hook();

  @BeforeEach
  void createTable() {
    http.sql("CREATE TABLE hooked (id BIGINT PRIMARY KEY)").json();
  }

  @AfterEach
  void closeHook() {
    hook.close();
  }

  private String create() {
    return "CREATE CHANGE STREAM hooks ON hooked WITH (URL = '" + hook.url() + "')";
  }

  private void assertSignsWith(String secret) {
    http.sql("UPSERT INTO hooked VALUES (1)").json();
    waitUntil(() -> !hook.posts.isEmpty());
    assertThat(hook.posts.get(0).isSignedWith(Hook.keyOf(secret))).isTrue();
  }

  @Test
  void theSqlRouteGivesTheSecret() {
    assertSignsWith(http.sql(create()).json().at("/rows/0/1").asString());
  }

  @Test
  void theRemoteDriverGivesTheSecret() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:braid:" + server.url());
        ResultSet made = connection.prepareStatement(create()).executeQuery()) {
      assertThat(made.next()).isTrue();
      assertSignsWith(made.getString("SECRET"));
    }
  }

  @Test
  void aReadTokenNeitherMakesNorResumesOneAndSeesNoSecret() throws SQLException {
    String secret = http.sql(create()).json().at("/rows/0/1").asString();
    requireTokens(null);
    Http reader = http.with("Authorization", "Bearer read-secret");
    try (Connection remote =
        DriverManager.getConnection("jdbc:braid:" + server.url(), "anyone", "read-secret")) {
      for (String sql :
          List.of(
              create().replace("hooks", "more"),
              "CREATE CHANGEFEED FOR DATABASE INTO 'none://'",
              "ALTER CHANGE STREAM hooks RESUME")) {
        reader.sql(sql).assertProblem(403, "read-only");
        assertFails("42501", () -> remote.createStatement().execute(sql));
      }
    }
    for (String sql :
        List.of(
            "SHOW CHANGE STREAMS",
            "SELECT * FROM SYSTEM.CHANGE_STREAM",
            "SELECT * FROM BRAID_GROUPS")) {
      assertThat(reader.sql(sql).json().toString()).contains("HOOKS").doesNotContain(secret);
    }
  }

  @Test
  void aReadTokenCannotMoveADeliveryByAnyRoute() throws SQLException {
    hook.status = 410;
    assertSignsWith(http.sql(create()).json().at("/rows/0/1").asString());
    waitUntil(() -> http.meter("braid_delivery_state{state=\"HALTED\"") == 1);
    // A group that has just been moved is open to the first that uses it.
    db.run("ALTER CONSUMER GROUP delivery ON hooks SEEK EARLIEST");
    requireTokens(null);
    Http reader = http.with("Authorization", "Bearer read-secret");

    for (String route :
        List.of(
            "poll?group=delivery&ack=1", "poll?group=DELIVERY", "events?group=%22delivery%22")) {
      reader.get("/v1/streams/hooks/" + route).assertProblem(409, "the stream's delivery");
    }
    reader
        .post("/v1/streams/hooks/commit", "{\"group\": \"delivery\", \"lsn\": 1}")
        .assertProblem(409, "the stream's delivery");
    try (ChangeSource source = new HttpSourceProvider().open(server.url() + "?token=read-secret")) {
      Feed feed = source.open(TableName.parseStream("hooks"), Set.of());
      CheckpointStore.Key key = new CheckpointStore.Key(feed.name().sql(), "delivery");
      CheckpointStore.Entry stored = source.checkpoints().load(key);
      assertThatThrownBy(() -> source.checkpoints().swap(key, stored.version(), stored))
          .hasMessageContaining("read-only");
      assertThatThrownBy(() -> feed.hold("delivery", feed.now())).hasMessageContaining("read-only");
    }
    assertThat(reader.get("/v1/streams/hooks/poll?group=own").json().get("events")).hasSize(1);

    hook.status = 200;
    db.run("ALTER CHANGE STREAM hooks RESUME");
    waitUntil(() -> hook.posts.size() == 2);
  }

  @Test
  void healthAndMetricsShowAHaltUntilItIsResumed() {
    String halted = "braid_delivery_state{state=\"HALTED\"";
    hook.status = 410;
    assertSignsWith(http.sql(create()).json().at("/rows/0/1").asString());
    waitUntil(() -> http.meter(halted) == 1);
    assertThat(http.get("/health").json().toString()).contains("DEGRADED", "HOOKS", "410");

    hook.status = 200;
    http.sql("ALTER CHANGE STREAM hooks RESUME").json();
    waitUntil(() -> hook.posts.size() == 2 && http.meter("braid_delivery_lag_seconds") == 0);
    assertThat(http.meter(halted)).isZero();
    assertThat(http.get("/health").json().get("status").asString()).isEqualTo("UP");
  }
}
