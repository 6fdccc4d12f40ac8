package dev.braid.server.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.core.jdbc.Sql;
import dev.braid.core.lineage.Topology;
import dev.braid.engine.database.Database;
import dev.braid.engine.jdbc.BraidDataSource;
import dev.braid.reactor.Braid;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class ShopTest {
  private final String url = "jdbc:braid:mem:" + UUID.randomUUID();

  @AfterEach
  void drop() {
    Database.drop(url);
  }

  @Test
  void theShopIsOpenWhenItSaysSo() throws SQLException {
    CompletableFuture<List<String>> streams = new CompletableFuture<>();
    try (Braid braid = Braid.connect(url)) {
      new Shop(url, Clock.systemUTC(), new SplittableRandom(1))
          .run(() -> streams.complete(braid.streams().collectList().block()), streams);
    }
    assertThat(streams.join()).containsExactlyInAnyOrder("ORDERS_CDC", "SHIPPING", "WAREHOUSE");
  }

  @Test
  void thePlotKeepsSplittingAndMergingAFewPartitions() throws SQLException {
    try (Braid braid = Braid.connect(url);
        Sql sql = Sql.open(new BraidDataSource(url))) {
      for (String statement : Shop.OPENING) {
        sql.update(statement);
      }
      try (Consumers consumers = new Consumers(braid, Clock.systemUTC())) {
        RandomGenerator random = new SplittableRandom(1);
        Plot plot = new Plot(sql, new Trade(sql, random), consumers, random);
        for (int second = 0; second < 600; second++) {
          plot.at(second);
        }
      }
      Topology topology = braid.stream("orders_cdc").topology().blockFirst();
      assertThat(topology.open()).hasSizeBetween(3, 8);
      assertThat(topology.partitions()).hasSizeGreaterThan(100);
    }
  }
}
