package dev.braid.reactor;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.braid.core.BraidException;
import dev.braid.core.checkpoint.CheckpointStore;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class PostgresStoreTest extends StoreContract {
  private static Postgres postgres;

  @BeforeAll
  static void start() throws Exception {
    assumeTrue(
        Postgres.isInstalled() || System.getenv("CI") != null,
        "PostgreSQL (initdb) is not installed.");
    postgres = Postgres.start();
  }

  @AfterAll
  static void stop() throws Exception {
    if (postgres != null) {
      postgres.close();
    }
  }

  @Override
  protected CheckpointStore store(TestDatabase database) {
    return CheckpointStore.jdbc(postgres.dataSource("postgres"));
  }

  @Test
  void aRefusedLoginFailsTheStart() {
    try (TestDatabase db = new TestDatabase();
        Braid braid = Braid.connect(db.url)) {
      ConsumerGroup group =
          braid.stream("orders_cdc")
              .group("g")
              .checkpoints(CheckpointStore.jdbc(postgres.dataSource("nobody")));

      assertThatThrownBy(
              () -> group.process(event -> Mono.empty()).run().block(TestDatabase.PATIENCE))
          .isInstanceOf(BraidException.class)
          .hasMessageContaining("nobody");
    }
  }
}
