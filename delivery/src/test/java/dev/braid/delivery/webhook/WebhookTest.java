package dev.braid.delivery.webhook;

import static dev.braid.reactor.TestDatabase.waitUntil;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.core.SourceSettings;
import dev.braid.core.delivery.DeliveryStatus.State;
import dev.braid.delivery.Delivery;
import dev.braid.engine.database.Database;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ManualPage;
import dev.braid.test.SimulatedPhoenix;
import dev.braid.test.Withheld;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(90)
class WebhookTest {
  private static final String SECRET = Signer.newSecret(new SplittableRandom(1));
  private static final String TABLE = "CREATE TABLE t (id BIGINT PRIMARY KEY, v VARCHAR)";

  private final String url = "jdbc:braid:mem:" + UUID.randomUUID();
  private final Inbox inbox = new Inbox();
  private final Webhook webhook = Webhook.to(inbox.url(), SECRET);
  private final List<String> written = new ArrayList<>();
  private Statements sql;
  private Braid braid;

  @BeforeEach
  void create() throws SQLException {
    sql = new Statements(url);
    sql.run(TABLE, "CREATE CHANGE STREAM s ON t");
    braid = Braid.connect(url);
  }

  @AfterEach
  void verifyAndDrop() throws Exception {
    braid.close();
    sql.close();
    inbox.close();
    Database.drop(url);
    inbox.verify(SECRET);
  }

  private void write(int changes) throws SQLException {
    for (int i = 0; i < changes; i++) {
      put(written.size() % 7, "é" + written.size());
    }
  }

  private void put(int id, String value) throws SQLException {
    try (PreparedStatement upsert =
        sql.connection.prepareStatement("UPSERT INTO t VALUES (?, ?)")) {
      upsert.setInt(1, id);
      upsert.setString(2, value);
      upsert.execute();
    }
    written.add(id + "=" + value);
  }

  private Delivery start(Webhook to) {
    return Delivery.start(braid.stream("s"), "g", to);
  }

  @Test
  void aReceiverThatFailsHangsAndThrottlesGetsEveryEventInOrder() throws SQLException {
    inbox.script.addAll(List.of(500, Inbox.HANG, 429, 200, 503));
    write(100);
    try (Delivery delivery = start(webhook.timeout(Duration.ofSeconds(2)).maxBodyBytes(2000))) {
      sql.run("ALTER TABLE t SPLIT AT (3)");
      write(100);
      assertThat(inbox.awaitAccepted(200)).isEqualTo(written);
      assertThat(delivery.status().lastError()).contains("503");
    }
    assertThat(inbox.posts.subList(0, 4))
        .extracting(Inbox.Post::id)
        .containsOnly(inbox.posts.get(0).id());
    assertThat(inbox.posts)
        .allSatisfy(
            post -> assertThat(post.body().getBytes(UTF_8).length).isLessThanOrEqualTo(2000));
  }

  @ParameterizedTest
  @ValueSource(strings = {"delivery", "webhooks"})
  void theCodeOfThePageRuns(String page, @TempDir Path directory) throws Exception {
    String text =
        Files.readString(Path.of("../docs", page + ".md"))
            .replace("https://hooks.example.com", inbox.url());
    ManualPage.run(
        text, "import dev.braid.delivery.*; import dev.braid.delivery.webhook.*;", directory);
  }

  @Test
  void retryAfterHoldsTheNextTryBack() throws SQLException {
    inbox.retryAfter = "2";
    inbox.script.add(429);
    write(1);
    try (Delivery ignored = start(webhook)) {
      inbox.awaitAccepted(1);
    }
    List<Long> seconds =
        inbox.posts.stream().map(post -> Long.parseLong(post.header("webhook-timestamp"))).toList();
    assertThat(seconds.get(1)).isGreaterThanOrEqualTo(seconds.get(0) + 2);
  }

  @Test
  void aRedirectIsNotFollowedAndHaltsUntilResumed() throws SQLException {
    inbox.script.add(307);
    write(3);
    try (Delivery delivery = start(webhook)) {
      assertThatThrownBy(() -> delivery.terminated().block()).hasMessageContaining("Redirects");
      assertThat(delivery.status().state()).isEqualTo(State.HALTED);
      delivery.resume();
      assertThat(inbox.awaitAccepted(3)).isEqualTo(written);
    }
    assertThat(inbox.posts).extracting(Inbox.Post::path).containsOnly("/hook");
  }

  /** The bodies of a filtered stream are stored, and of the other only their extents. */
  @ParameterizedTest
  @ValueSource(strings = {"", " WITH (INCLUDE = 'INSERT')"})
  void aBacklogArrivesOnceInBodiesThatCommonServersTakeThroughHalts(String options)
      throws SQLException {
    sql.run("DROP CHANGE STREAM s", "CREATE CHANGE STREAM s ON t" + options);
    for (int i = 0; i < 600; i++) {
      put(i, "x".repeat(3000));
    }
    for (int run = 1; run <= 3; run++) {
      inbox.script.addAll(List.of(200, 200, 200, 200, 400));
      try (Delivery delivery = start(webhook)) {
        assertThatThrownBy(() -> delivery.terminated().block()).hasMessageContaining("400");
      }
    }
    try (Delivery delivery = Delivery.start(braid.stream("s").untilNow(), "g", webhook)) {
      delivery.terminated().block();
    }
    assertThat(inbox.accepted().equals(written)).isTrue();
    assertThat(inbox.posts)
        .allSatisfy(post -> assertThat(post.body().length()).isLessThan(100_000));
  }

  @Test
  void anEventTooLargeToStoreGoesAloneAndKeepsItsIdAfterARestart() throws SQLException {
    sql.run("DROP CHANGE STREAM s", "CREATE CHANGE STREAM s ON t WITH (INCLUDE = 'INSERT')");
    put(1, "before");
    put(2, "x".repeat(2_200_000));
    put(3, "after");
    inbox.script.addAll(List.of(200, 400));
    try (Delivery delivery = start(webhook)) {
      assertThatThrownBy(() -> delivery.terminated().block()).hasMessageContaining("400");
    }
    try (Delivery ignored = start(webhook)) {
      assertThat(inbox.awaitAccepted(3).equals(written)).isTrue();
    }
    assertThat(inbox.posts).extracting(post -> post.events().size()).containsExactly(1, 1, 1, 1);
    assertThat(inbox.posts.get(2).id()).isEqualTo(inbox.posts.get(1).id());
  }

  /** The first request has a body that is stored, or one that is too large for that. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2_200_000})
  void onPhoenixARetryIsTheSameAfterARestartASplitAndALateEvent(int length) {
    String first = "a".repeat(length);
    try (SimulatedPhoenix phoenix = SimulatedPhoenix.create();
        Braid cluster =
            Braid.connect(
                phoenix.dataSource(),
                SourceSettings.defaults()
                    .withSettleTime(Duration.ofMillis(50))
                    .withMaxLookback(Duration.ofDays(1)))) {
      phoenix.execute(TABLE, "CREATE CDC c ON t");
      Withheld late = phoenix.delayEvents("UPSERT INTO t VALUES (5, 'late')");
      phoenix.execute("UPSERT INTO t VALUES (1, LPAD('a', " + length + ", 'a'))");
      phoenix.execute("UPSERT INTO t VALUES (9, 'a')");
      inbox.otherwise = 503;
      try (Delivery ignored = Delivery.start(cluster.stream("c"), "g", webhook)) {
        inbox.awaitPosts(1);
      }
      late.reveal();
      phoenix.execute("ALTER TABLE t SPLIT AT (4)", "UPSERT INTO t VALUES (1, 'b'), (9, 'b')");
      int refused = inbox.posts.size();
      inbox.otherwise = 200;
      try (Delivery ignored = Delivery.start(cluster.stream("c"), "g", webhook)) {
        waitUntil(() -> inbox.accepted().containsAll(List.of("5=late", "1=b", "9=b")));
      }
      assertThat(inbox.posts.get(refused).id()).isEqualTo(inbox.posts.get(0).id());
      assertThat(inbox.accepted())
          .map(change -> change.equals("1=" + first) ? "1=a" : change)
          .containsOnlyOnce("1=a")
          .containsSubsequence("1=a", "1=b")
          .containsSubsequence("9=a", "9=b");
    }
  }
}
