package dev.braid.delivery.binlog;

import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.network.ServerException;
import dev.braid.delivery.Ports;
import dev.braid.delivery.webhook.OtherProcess;
import dev.braid.delivery.webhook.Statements;
import dev.braid.engine.jdbc.BraidDataSource;
import dev.braid.reactor.ManualPage;
import dev.braid.reactor.TestDatabase;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class SqlBinlogTest {
  private static final String FIRST = "binlog.000001";

  @TempDir Path data;
  private String url;
  private int port;
  private String create;

  @BeforeEach
  void name() {
    url = "jdbc:braid:file:" + data;
    port = Ports.free();
    create =
        "CREATE CHANGE STREAM b ON * WITH (DELIVERY = 'binlog', PORT = "
            + port
            + ", USER = '"
            + Follower.USER
            + "', PASSWORD = '"
            + Follower.PASSWORD
            + "')";
  }

  @Test
  void aClientResumesInsideATransactionAfterTheEngineHasRestarted() throws Exception {
    Copy copy = new Copy();
    long saved;
    try (Statements sql = new Statements(url)) {
      sql.run(
          "CREATE TABLE t (id INTEGER PRIMARY KEY, note VARCHAR)",
          "UPSERT INTO t VALUES (1, 'old'), (2, 'old'), (3, 'old')",
          create,
          "UPDATE t SET note = LPAD('x', 9000, 'x')");
      try (Follower follower = Follower.at(port, FIRST, 4)) {
        saved =
            follower
                .applyThrough(EventType.EXT_UPDATE_ROWS, copy)
                .<EventHeaderV4>getHeader()
                .getNextPosition();
      }
      assertThat(sql.stream())
          .containsEntry("DELIVERY", "binlog")
          .containsEntry("TARGET", "binlog/ on " + Follower.HOST + ":" + port);
      assertThat(sql.stream().toString()).doesNotContain(Follower.PASSWORD);
      sql.run("ALTER CHANGE STREAM b PAUSE", "ALTER TABLE t ADD n INTEGER DEFAULT 1");
    }

    try (Statements sql = new Statements(url);
        Follower follower = Follower.at(port, FIRST, saved)) {
      follower.applyUntil(3, copy);
      sql.run("ALTER CHANGE STREAM b RESUME", "DELETE FROM t WHERE id = 2");
      follower.applyUntil(6, copy);

      copy.assertEquals(new BraidDataSource(url));
    }
    assertThat(Copy.of(data.resolve("binlog")).log).isEqualTo(copy.log).hasSize(6);
  }

  @Test
  void aPortThatIsTakenWhenTheDatabaseOpensIsTriedUntilItIsFree() throws Exception {
    try (Statements sql = new Statements(url)) {
      sql.run("CREATE TABLE t (id INTEGER PRIMARY KEY)", create, "UPSERT INTO t VALUES (1)");
      awaitWritten(sql);
    }
    ServerSocket taken = new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
    try (Statements sql = new Statements(url)) {
      try (taken) {
        sql.run("UPSERT INTO t VALUES (2)");
        waitUntil(
            () -> String.valueOf(sql.stream().get("LAST_ERROR")).contains("cannot be served"));
      }
      awaitWritten(sql);
      try (Follower follower = Follower.at(port, FIRST, 4)) {
        follower.applyUntil(3, new Copy());
      }
    }
  }

  @Test
  void aValueThatMysqlCannotHoldHaltsItUntilNullIsAskedFor() throws Exception {
    try (Statements sql = new Statements(url)) {
      sql.run(
          "CREATE TABLE t (id INTEGER PRIMARY KEY, due DATE, n INTEGER)",
          create,
          "UPSERT INTO t VALUES (1, CAST(999999999999999 AS DATE), 1)",
          "UPDATE t SET n = 2");
      waitUntil(() -> sql.stream().get("DELIVERY_STATE").equals("HALTED"));
      assertThat(sql.stream().get("LAST_ERROR")).contains("T.DUE", "UNFIT_VALUES");
      sql.run("ALTER CHANGE STREAM b SET (UNFIT_VALUES = 'null')", "ALTER CHANGE STREAM b RESUME");
      awaitWritten(sql);
    }
    assertThat(Copy.of(data.resolve("binlog")).rows("braid.T"))
        .containsExactly(Map.of("ID", "1", "N", "2"));
  }

  /** The process is killed as soon as its last statement returns, with the binlog behind. */
  @Test
  void aKillLosesAndRepeatsNothing() throws Exception {
    Path binlog = data.resolve("binlog");
    try (Statements sql = new Statements(url)) {
      sql.run(
          "CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER, note VARCHAR)",
          "CREATE CHANGE STREAM b ON * WITH (DELIVERY = 'binlog', FILE_SIZE = 500000)",
          IntStream.range(0, 300)
              .mapToObj(id -> "(" + id + ", 0, LPAD('x', 100, 'x'))")
              .collect(Collectors.joining(", ", "UPSERT INTO t VALUES ", "")));
      awaitWritten(sql);
    }
    String[] updates =
        Stream.concat(Stream.of(url), Collections.nCopies(30, "UPDATE t SET n = n + 1").stream())
            .toArray(String[]::new);
    new OtherProcess(entry -> true, updates).close();
    try (Statements sql = new Statements(url)) {
      awaitWritten(sql);
      Copy copy = Copy.of(binlog);
      assertThat(copy.log).hasSize(2 + 30);
      copy.assertEquals(new BraidDataSource(url));
    }
  }

  private static void awaitWritten(Statements sql) {
    waitUntil(() -> sql.stream().get("LAG_MILLIS").equals("0"));
  }

  @Test
  void aDatabaseHasOneBinlogAndTheNextDoesNotPassForIt() throws Exception {
    try (Statements sql = new Statements(url)) {
      sql.run("CREATE TABLE t (id INTEGER PRIMARY KEY)", create);
      assertThatThrownBy(() -> sql.run("CREATE CHANGE STREAM c ON t WITH (DELIVERY = 'binlog')"))
          .hasMessageContaining("Another binlog");
      assertThat(sql.run("SHOW CHANGE STREAMS")).hasSize(1);
      try (Follower follower = Follower.at(port, FIRST, 4)) {
        follower.applyUntil(1, new Copy());
      }

      sql.run("DROP CHANGE STREAM b");
      assertThat(Copy.files(data.resolve("binlog"))).isEmpty();
      sql.run("UPSERT INTO t VALUES (1)", create);

      Copy copy = new Copy();
      try (Follower stale = Follower.at(port, FIRST, 4);
          Follower fresh = Follower.at(port, "", 4)) {
        assertThatThrownBy(stale::next)
            .isInstanceOf(ServerException.class)
            .hasMessageContaining("purged");
        fresh.applyUntil(2, copy);
      }
      copy.assertEquals(new BraidDataSource(url));
    }
  }

  @Test
  void aSeekOrAnOptionThatCannotWorkIsRefusedAndTheBinlogGoesOn() throws Exception {
    try (Statements sql = new Statements(url);
        ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      sql.run(
          "CREATE TABLE t (id INTEGER PRIMARY KEY)",
          "CREATE CHANGE STREAM b ON * WITH (DELIVERY = 'binlog')");
      waitUntil(() -> sql.stream().get("DELIVERY_STATE").equals("RUNNING"));

      assertThatThrownBy(() -> sql.run("ALTER CONSUMER GROUP delivery ON b SEEK NOW"))
          .hasMessageContaining("cannot be moved");
      assertThatThrownBy(
              () ->
                  sql.run(
                      "ALTER CHANGE STREAM b SET (USER = 'a', PASSWORD = 'b', PORT = "
                          + taken.getLocalPort()
                          + ")"))
          .hasMessageContaining("cannot be served");

      assertThat(sql.stream()).containsEntry("TARGET", "binlog/").containsEntry("STATE", "ACTIVE");
      waitUntil(() -> sql.stream().get("DELIVERY_STATE").equals("RUNNING"));
    }
  }

  @Test
  void aCreateThatCannotWorkFailsAndLeavesNoStream() throws Exception {
    try (Statements sql = new Statements(url);
        ServerSocket taken = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      Map.of(
              "PORT = 3306", "USER is missing",
              "USER = 'a', PASSWORD = 'b'", "PORT is missing",
              "PORT = 3306, USER = 'a', PASSWORD = ''", "PASSWORD is missing",
              "FILE_SIZE = 1", "from 4096",
              "DIRECTORY = 'elsewhere'", "SQL cannot choose",
              "INCLUDE = 'DELETE'", "INCLUDE")
          .forEach(
              (options, message) ->
                  assertThatThrownBy(
                          () ->
                              sql.run(
                                  "CREATE CHANGE STREAM b ON * WITH (DELIVERY = 'binlog', "
                                      + options
                                      + ")"))
                      .hasMessageContaining(message));
      assertThatThrownBy(() -> sql.run(create))
          .hasMessageContaining(
              "cannot be served on " + Follower.HOST + ":" + taken.getLocalPort());

      assertThat(sql.run("SHOW CHANGE STREAMS")).isEmpty();
    }
    try (TestDatabase memory = new TestDatabase()) {
      assertThatThrownBy(() -> memory.run(create))
          .hasMessageContaining("A mem database has no directory");
    }
  }

  @Test
  void thePagesSamplesRunAndWriteWhatItShows() throws Exception {
    Path archive = data.resolve("archive");
    String page =
        Files.readString(Path.of("../docs/binlog.md"))
            .replace("3306", Integer.toString(port))
            .replace("./binlog", archive.toString());

    ManualPage.run(
        page,
        "import dev.braid.delivery.*; import dev.braid.delivery.binlog.*; import java.nio.file.Path;",
        data);

    assertThat(Mariadb.decode(archive))
        .contains(page.replaceFirst("(?s).*?```text\n(.*?)```.*", "$1"));
  }
}
