package dev.braid.delivery.webhook;

import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Deliveries in a database that was restored from a backup. */
@Timeout(90)
class RestoreTest {
  @TempDir Path folder;

  @Test
  void theyWaitToBeResumedAndThenSkipNothing() throws Exception {
    Path backup = folder.resolve("backup");
    try (Inbox inbox = new Inbox()) {
      try (Statements sql = new Statements("jdbc:braid:file:" + folder.resolve("data"))) {
        sql.run(
            "CREATE TABLE t (id BIGINT PRIMARY KEY, v VARCHAR)",
            "CREATE CHANGE STREAM b ON t WITH (DELIVERY = 'binlog')",
            "CREATE CHANGE STREAM s ON t WITH (URL = '" + inbox.url() + "')");
        inbox.otherwise = 503;
        sql.run("UPSERT INTO t VALUES (1, 'pending')");
        inbox.awaitPosts(1);
        sql.run("BACKUP TO '" + backup + "'", "UPSERT INTO t VALUES (1, 'lost')");
        inbox.otherwise = 204;
        inbox.awaitAccepted(2);
      }
      Set<String> ids = Set.copyOf(Lists.transform(inbox.posts, Inbox.Post::id));
      inbox.posts.clear();

      try (Statements sql = new Statements("jdbc:braid:file:" + backup)) {
        sql.run("UPSERT INTO t VALUES (1, 'new')");
        assertThat(sql.run("SHOW CHANGE STREAMS"))
            .hasSize(2)
            .allMatch(stream -> stream.get("DELIVERY_STATE").equals("HALTED"))
            .allMatch(stream -> stream.get("LAST_ERROR").contains("restored from a backup"));
        assertThat(inbox.posts).isEmpty();

        sql.run("ALTER CHANGE STREAM s RESUME", "ALTER CHANGE STREAM b RESUME");
        assertThat(inbox.awaitAccepted(2)).containsExactly("1=pending", "1=new");
        assertThat(ids)
            .as("a receiver drops an id that it knows")
            .doesNotContain(Iterables.getLast(inbox.posts).id());
        waitUntil(() -> sql.stream().get("LAG_MILLIS").equals("0"));
      }
    }
    assertThat(binlogFiles(backup))
        .as("no position in the old binlog is one in the new")
        .isNotEmpty()
        .doesNotContainAnyElementsOf(binlogFiles(folder.resolve("data")));
  }

  private static List<String> binlogFiles(Path database) {
    return Stream.of(database.resolve("binlog").toFile().list())
        .filter(name -> name.startsWith("binlog."))
        .toList();
  }
}
