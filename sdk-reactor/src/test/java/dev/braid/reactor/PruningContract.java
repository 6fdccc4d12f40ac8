package dev.braid.reactor;

import static dev.braid.reactor.TestDatabase.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.core.ChangesExpiredException;
import dev.braid.core.Start;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

/** What groups see once the engine has forgotten closed partitions, however it is reached. */
public abstract class PruningContract extends ChangeStreamContract {
  private static final String CDC = "orders_cdc";
  private static final String ALL_TABLES = "every_table";

  /** Both streams keep their changes for an hour, whoever needs them. */
  private ChangeStream limited(String name) {
    db.run(
        "DROP TABLE orders",
        "CREATE CHANGE STREAM every_table ON * WITH (RETENTION = '1h')",
        "CREATE TABLE orders (id BIGINT PRIMARY KEY, note VARCHAR, qty BIGINT) \"phoenix.max.lookback.age.seconds\" = 3600",
        "CREATE CDC orders_cdc ON orders");
    return braid.stream(name).untilNow();
  }

  private void splitTwice() {
    db.run(
        "ALTER TABLE orders SPLIT AT (5)",
        "ALTER TABLE orders MERGE (4), (5)",
        "ALTER TABLE orders SPLIT AT (5)");
  }

  /** Gives how many partitions are left. */
  private long expire() {
    db.moveClock(Duration.ofHours(2));
    db.run("ALTER TABLE orders COMPACT");
    return db.query(
            "SELECT COUNT(DISTINCT partition_id) FROM system.cdc_stream", row -> row.getLong(1))
        .get(0);
  }

  private static List<Long> process(ChangeStream stream) {
    List<Long> ids = new CopyOnWriteArrayList<>();
    stream
        .group("g")
        .process(event -> Mono.fromRunnable(() -> ids.add(TestDatabase.id(event))))
        .run()
        .block(PATIENCE);
    return ids;
  }

  @ParameterizedTest
  @ValueSource(strings = {CDC, ALL_TABLES})
  public void aGroupThatHasLostNothingGoesOnWithNoGapAndNoRepeat(String name) {
    ChangeStream stream = limited(name);
    db.write(1);
    splitTwice();
    db.write(2);
    assertThat(process(stream)).containsExactly(1L, 2L);

    assertThat(expire()).isEqualTo(2);
    db.write(7);
    assertThat(process(stream)).containsExactly(7L);
  }

  @ParameterizedTest
  @ValueSource(strings = {CDC, ALL_TABLES})
  public void aGroupThatNamesAForgottenPartitionHasAGapWhichItCanSkip(String name) {
    ChangeStream stream = limited(name);
    db.write(1);
    assertThat(process(stream)).containsExactly(1L);
    splitTwice();
    db.write(2);
    assertThat(expire()).isEqualTo(2);
    db.write(3, 7);

    assertThatThrownBy(() -> process(stream)).isInstanceOf(ChangesExpiredException.class);
    List<ChangesExpiredException> gaps = new CopyOnWriteArrayList<>();
    assertThat(process(stream.skipExpired(gaps::add))).containsExactlyInAnyOrder(3L, 7L);
    assertThat(gaps).isNotEmpty();
    db.write(4);
    assertThat(process(stream)).containsExactly(4L);
  }

  @Test
  public void aGroupThatWaitsForALaterStartLosesNothingWithItsPartitions() {
    ChangeStream stream = limited(CDC);
    assertThat(process(stream.from(Start.at(Instant.now().plusSeconds(55))))).isEmpty();
    splitTwice();
    db.write(2);
    assertThat(expire()).isEqualTo(2);
    db.write(3, 7);

    assertThat(process(stream)).containsExactlyInAnyOrder(3L, 7L);
  }
}
