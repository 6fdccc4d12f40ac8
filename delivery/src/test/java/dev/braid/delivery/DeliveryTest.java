package dev.braid.delivery;

import static dev.braid.reactor.TestDatabase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.core.BraidException;
import dev.braid.core.ChangeBatch;
import dev.braid.core.Start;
import dev.braid.core.delivery.DeliveryStatus;
import dev.braid.core.delivery.DeliveryStatus.State;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class DeliveryTest {
  private final String url = "jdbc:braid:mem:" + UUID.randomUUID();
  private final List<Long> got = new CopyOnWriteArrayList<>();
  private Braid braid;
  private ChangeStream stream;

  @BeforeEach
  void create() throws SQLException {
    sql("CREATE TABLE t (id BIGINT PRIMARY KEY)");
    sql("CREATE CHANGE STREAM s ON t");
    sql("UPSERT INTO t VALUES (1), (2)");
    braid = Braid.connect(url);
    stream = braid.stream("s");
  }

  @AfterEach
  void drop() {
    braid.close();
    dev.braid.engine.database.Database.drop(url);
  }

  private void sql(String text) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(text);
    }
  }

  private static Output output(Sink sink) {
    return new Output() {
      @Override
      public String target() {
        return "a list";
      }

      @Override
      public boolean needsTransactions() {
        return true;
      }

      @Override
      public int retries() {
        return 1;
      }

      @Override
      public Sink open(Site site) {
        return sink;
      }
    };
  }

  private void copy(Shift shift) throws InterruptedException {
    Changes changes = shift.read(shift.checkpoint());
    for (ChangeBatch batch; (batch = changes.next()) != null; ) {
      batch.forEach(event -> got.add(event.key().getLong("id")));
      shift.delivered(batch.position(), new byte[0]);
    }
  }

  @Test
  void aStandbyGoesOnWhereTheActiveOneStopped() throws SQLException {
    Delivery first = Delivery.start(stream, "g", output(this::copy));
    waitUntil(() -> got.size() == 2);
    try (Delivery second = Delivery.start(stream, "g", output(this::copy))) {
      assertThat(second.status().state()).isEqualTo(State.STANDBY);
      first.close();
      sql("UPSERT INTO t VALUES (3)");
      waitUntil(() -> got.contains(3L));
    }
    assertThat(got).containsExactly(1L, 2L, 3L);
    assertThat(first.status().state()).isEqualTo(State.STOPPED);
  }

  @Test
  void aBoundedStreamFinishes() {
    try (Delivery delivery = Delivery.start(stream.untilNow(), "g", output(this::copy))) {
      delivery.terminated().block();
      assertThat(delivery.status().state()).isEqualTo(State.FINISHED);
      assertThat(delivery.lag().block()).isZero();
    }
    assertThat(got).containsExactly(1L, 2L);
  }

  @Test
  void aRefusalHaltsUntilItIsResumed() {
    AtomicBoolean refuses = new AtomicBoolean(true);
    Sink sink =
        shift -> {
          if (refuses.get()) {
            throw new BraidException("No.");
          }
          copy(shift);
        };
    try (Delivery delivery = Delivery.start(stream, "g", output(sink))) {
      assertThatThrownBy(() -> delivery.terminated().block()).hasMessage("No.");
      assertThat(delivery.status()).isEqualTo(new DeliveryStatus(State.HALTED, "No."));
      refuses.set(false);
      delivery.resume();
      waitUntil(() -> got.size() == 2);
    }
  }

  @Test
  void anOutageOpensTheCircuitUntilAProbeSucceeds() {
    AtomicBoolean down = new AtomicBoolean(true);
    Sink sink =
        shift -> {
          if (down.get()) {
            throw new Outage("Down.", Duration.ZERO, null);
          }
          copy(shift);
        };
    try (Delivery delivery = Delivery.start(stream, "g", output(sink))) {
      waitUntil(() -> delivery.status().equals(new DeliveryStatus(State.CIRCUIT_OPEN, "Down.")));
      assertThat(delivery.lag().block()).isPositive();
      down.set(false);
      waitUntil(() -> got.size() == 2 && delivery.status().state() == State.RUNNING);
    }
  }

  @Test
  void aSavedNoteReachesTheNextWorkerUnlessTheGroupIsMoved() {
    List<Integer> lengths = new CopyOnWriteArrayList<>();
    Sink sink =
        shift -> {
          lengths.add(shift.note().length);
          assertThat(shift.save(shift.checkpoint(), new byte[7])).isTrue();
        };
    for (int run = 0; run < 3; run++) {
      if (run == 2) {
        stream.group("g").seek(Start.earliest()).block();
      }
      try (Delivery delivery = Delivery.start(stream, "g", output(sink))) {
        delivery.terminated().block();
      }
    }
    assertThat(lengths).containsExactly(0, 7, 0);
  }
}
