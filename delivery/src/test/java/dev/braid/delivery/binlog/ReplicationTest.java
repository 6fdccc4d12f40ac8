package dev.braid.delivery.binlog;

import static dev.braid.reactor.TestDatabase.upsert;
import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.network.ServerException;
import dev.braid.delivery.Delivery;
import dev.braid.delivery.Ports;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ReplicationTest extends BinlogFixture {
  private static final String FIRST = "binlog.000001";

  private final Copy copy = new Copy();
  private int port;
  private Delivery delivery;

  @BeforeEach
  void serve() throws IOException {
    port = Ports.free();
    delivery =
        Delivery.start(
            stream,
            "binlog",
            Binlog.in(directory).fileSize(100_000).serve(port, Follower.USER, Follower.PASSWORD));
  }

  @AfterEach
  void stop() {
    delivery.close();
  }

  private static long end(Event event) {
    return event.<EventHeaderV4>getHeader().getNextPosition();
  }

  private void assertUnreadable(String file, long position, String message) throws Exception {
    try (Follower follower = Follower.at(port, file, position)) {
      assertThatThrownBy(follower::next)
          .hasMessageContaining(message)
          .isInstanceOfSatisfying(
              ServerException.class, e -> assertThat(e.getErrorCode()).isEqualTo(1236));
    }
  }

  @Test
  void aClientFollowsLiveWritesFromFileToFile() throws Exception {
    try (Follower follower = Follower.at(port, "", 4)) {
      for (int round = 1; round <= 6; round++) {
        db.writeRange(round * 20L, round * 20L + 40, 1000);
        follower.applyUntil(1 + round, copy);
      }
      assertThat(follower.client.getBinlogFilename()).isGreaterThan("binlog.000002");
    }
    copy.assertEquals(db.dataSource());
  }

  @Test
  void aClientWithNoPositionBeginsAtTheEnd() throws Exception {
    db.write(1);
    try (Follower early = Follower.at(port, FIRST, 4)) {
      early.applyUntil(2, copy);
    }
    try (Follower follower = Follower.at(port, null, 4)) {
      db.write(2);
      follower.applyUntil(3, copy);
    }
    copy.assertEquals(db.dataSource());
  }

  @ParameterizedTest
  @EnumSource(names = {"QUERY", "TABLE_MAP", "EXT_WRITE_ROWS", "XID"})
  void aClientResumesAfterAnyEventOfATransaction(EventType type) throws Exception {
    long saved;
    try (Follower follower = Follower.at(port, FIRST, 4)) {
      follower.applyUntil(1, copy);
      db.writeRange(0, 50, 1000);
      saved = end(follower.applyThrough(type, copy));
    }
    db.write(1);

    try (Follower follower = Follower.at(port, FIRST, saved)) {
      follower.applyUntil(3, copy);
    }

    copy.assertEquals(db.dataSource());
  }

  @Test
  void aClientAtTheVeryEndOfAFileGoesOnInTheNext() throws Exception {
    db.writeRange(0, 200, 1000);
    db.write(1);
    long saved;
    try (Follower follower = Follower.at(port, FIRST, 4)) {
      follower.applyUntil(2, copy);
      saved = end(follower.applyThrough(EventType.ROTATE, copy));
    }

    try (Follower follower = Follower.at(port, FIRST, saved)) {
      follower.applyUntil(3, copy);
    }

    copy.assertEquals(db.dataSource());
  }

  @Test
  void anEventOfMoreThanSixteenMegabytesArrivesWhole() throws Exception {
    db.writeRange(0, 1, 9 << 20);
    db.run("UPDATE orders SET qty = 2", upsert(1, 1));

    try (Follower follower = Follower.at(port, FIRST, 4)) {
      follower.applyUntil(4, copy);
    }

    copy.assertEquals(db.dataSource());
  }

  @Test
  void anIdleClientGetsHeartbeatsThatKeepItsPosition() throws Exception {
    try (Follower follower = new Follower(port, Follower.USER, Follower.PASSWORD)) {
      follower.client.setHeartbeatInterval(20);
      follower.connect();

      assertThat(end(follower.applyThrough(EventType.HEARTBEAT, copy)))
          .isEqualTo(Files.size(directory.resolve(FIRST)));
    }
  }

  @Test
  void aPurgedOrWrongPositionIsError1236() throws Exception {
    assertUnreadable(FIRST, 5, "No event begins at binlog.000001:5");
    assertUnreadable(FIRST, 1 << 30, "No event begins");
    assertUnreadable("binlog.000002", 4, "no such file");
    assertUnreadable("../" + directory.getFileName() + "/" + FIRST, 4, "no such file");

    db.moveClock(Duration.ofDays(2));
    db.write(1);
    waitUntil(() -> Files.exists(directory.resolve("binlog.000002")));
    db.moveClock(Duration.ofDays(8));
    db.write(2);
    waitUntil(() -> !Files.exists(directory.resolve(FIRST)));

    assertUnreadable(FIRST, 4, "purged");
  }

  @Test
  void aDamagedEventIsNotPassedOn() throws Exception {
    db.write(1);
    long end;
    try (Follower follower = Follower.at(port, FIRST, 4)) {
      end = end(follower.applyThrough(EventType.EXT_WRITE_ROWS, copy));
    }
    try (RandomAccessFile file = new RandomAccessFile(directory.resolve(FIRST).toFile(), "rw")) {
      file.seek(end - 6);
      file.write(77);
    }

    try (Follower follower = Follower.at(port, FIRST, 4)) {
      assertThatThrownBy(() -> follower.applyThrough(EventType.EXT_WRITE_ROWS, new Copy()))
          .hasMessageContaining("damaged at binlog.000001:");
    }
  }

  @ParameterizedTest
  @CsvSource({"replica, wrong", "replica, ''", "root, s3cret word"})
  void onlyTheUserWithThePasswordGetsIn(String user, String password) throws Exception {
    try (Follower follower = new Follower(port, user, password)) {
      assertThatThrownBy(follower::connect)
          .isInstanceOfSatisfying(
              ServerException.class, e -> assertThat(e.getErrorCode()).isEqualTo(1045));
    }
  }

  @Test
  void aClientThatDoesNotFollowIsToldTheEndAndMariadbsShellListsTheFiles() throws Exception {
    db.writeRange(0, 200, 1000);
    db.write(777);
    delivery.close();
    // With larger files the first would still be open, and could grow between two looks at it.
    drain(stream, Binlog.in(directory).fileSize(100_000));
    serve();
    List<Event> events = new ArrayList<>();
    try (Follower follower = new Follower(port, Follower.USER, Follower.PASSWORD)) {
      follower.client.setBinlogFilename("");
      follower.client.setBlocking(false);
      follower.client.registerEventListener(events::add);
      follower.client.connect();
    }
    events.forEach(copy::apply);

    copy.assertEquals(db.dataSource());
    assertThat(
            Mariadb.query(
                port, "SHOW BINARY LOGS; show variables like 'binlog_f%'; SELECT @@version"))
        .containsSubsequence(
            FIRST + "\t" + Files.size(directory.resolve(FIRST)), "binlog_format\tROW", "8.0.");
  }
}
