package dev.braid.test;

import static dev.braid.reactor.TestDatabase.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.core.ChangesExpiredException;
import dev.braid.core.Position;
import dev.braid.core.SourceSettings;
import dev.braid.core.Start;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class RetentionTest extends PhoenixFixture {
  @BeforeEach
  void writeOne() {
    create();
    phoenix.execute(put(1, 1));
  }

  @Test
  void aPositionOlderThanTheLookbackIsAGap() {
    Position position = catchUp(stream);
    phoenix.execute(put(1, 2));
    phoenix.moveClock(LOOKBACK.plusMinutes(1));
    phoenix.compact(LOOKBACK);
    phoenix.execute(put(1, 3));

    assertThatThrownBy(() -> history(stream.from(Start.after(position))))
        .isInstanceOf(ChangesExpiredException.class);
    List<ChangesExpiredException> gaps = new CopyOnWriteArrayList<>();
    assertThat(history(stream.from(Start.after(position)).skipExpired(gaps::add)))
        .containsExactly("1=3");
    assertThat(gaps).hasSize(1);
  }

  @Test
  void earliestLeavesOutSurvivorsPastTheLookbackAndRaisesNoGap() {
    phoenix.execute(split(5), put(1, 2));
    phoenix.moveClock(LOOKBACK.plusMinutes(1));
    phoenix.execute(put(1, 3), merge(1, 9), put(1, 4));

    assertThat(history(stream)).containsExactly("1=3", "1=4");
  }

  @Test
  void aQuietParentRaisesNoGapInItsChildren() throws SQLException {
    Walk parent = new Walk(feed(SETTINGS));
    for (int days = 0; days < 3; days++) {
      phoenix.moveClock(Duration.ofDays(3));
      parent.toNow();
    }
    phoenix.execute(split(5), put(1, 2));
    parent.until(seen -> parent.cursor.isDrained());

    Partition child = parent.feed.topology().open().get(0);
    assertThat(new Walk(parent.feed, child, Cursor.after(parent.cursor.timestamp())).toNow())
        .containsExactly("1=2");
  }

  @Test
  void withNoLookbackItObservesButNeitherResumesNorRunsAGroup() {
    try (Braid unsure =
        Braid.connect(
            phoenix.dataSource(), SourceSettings.defaults().withSettleTime(Duration.ZERO))) {
      ChangeStream changes = unsure.stream("c");
      Position position = catchUp(changes);

      assertThat(history(changes)).containsExactly("1=1");
      assertThatThrownBy(() -> history(changes.from(Start.after(position))))
          .hasMessageContainingAll("withMaxLookback", "phoenix.max.lookback.age.seconds");
      assertThatThrownBy(
              () -> changes.group("g").process(event -> Mono.empty()).run().block(PATIENCE))
          .hasMessageContaining("withMaxLookback");
    }
  }

  @Test
  void aLookbackThatTheSettleTimeWouldUseUpIsRefused() {
    assertThatThrownBy(() -> feed(SourceSettings.defaults().withMaxLookback(Duration.ofSeconds(6))))
        .hasMessageContaining("expire before they are read");
    assertThatThrownBy(() -> SETTINGS.withMaxLookback(Duration.ZERO))
        .hasMessageContaining("keeps no changes");
  }
}
