package dev.braid.server.demo;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.braid.core.jdbc.Sql;
import dev.braid.engine.jdbc.BraidDataSource;
import dev.braid.reactor.Braid;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.random.RandomGenerator;

/**
 * A shop that is always busy, for the console to show. It keeps ten minutes of changes, and so can
 * run for ever.
 */
public final class Shop {
  private static final Duration TICK = Duration.ofMillis(100);
  private static final int TICKS_PER_SECOND = 10;

  private static final String KEEP = " \"phoenix.max.lookback.age.seconds\" = 600";

  static final List<String> OPENING =
      List.of(
          "CREATE TABLE orders (id BIGINT PRIMARY KEY, customer VARCHAR, status VARCHAR, total DECIMAL(10,2), courier VARCHAR)"
              + KEEP,
          "CREATE TABLE stock (item VARCHAR PRIMARY KEY, on_hand INTEGER)"
              + KEEP
              + " SPLIT ON ('h', 'r')",
          "CREATE TABLE carts (id INTEGER PRIMARY KEY, item VARCHAR, quantity INTEGER) TTL = 20,"
              + KEEP,
          "CREATE CDC orders_cdc ON orders",
          "CREATE CHANGE STREAM warehouse ON stock, carts WITH (RETENTION = '10m')");

  private static final String WEBHOOK =
      "CREATE CHANGE STREAM shipping ON orders WITH (INCLUDE = 'UPDATE', RETENTION = '10m', URL = '%s')";

  private final String url;
  private final Clock clock;
  private final RandomGenerator random;

  /** Takes the URL of an empty database. */
  public Shop(String url, Clock clock, RandomGenerator random) {
    this.url = url;
    this.clock = clock;
    this.random = random;
  }

  /** Runs until it is stopped, and says when there is something to see. */
  public void run(Runnable opened, Future<?> stop) throws SQLException {
    try (Sql sql = Sql.open(new BraidDataSource(url));
        Braid braid = Braid.connect(url);
        Courier courier = new Courier()) {

      for (String statement : OPENING) {
        sql.update(statement);
      }
      var unusedSecret =
          sql.first(WEBHOOK.formatted(courier.url()), row -> row.getString("SECRET"));
      try (Consumers consumers = new Consumers(braid, clock)) {
        opened.run();
        Trade trade = new Trade(sql, random);
        Plot plot = new Plot(sql, trade, consumers, random);
        for (int tick = 0; !stop.isDone(); tick++) {
          trade.step();
          if (tick % TICKS_PER_SECOND == 0) {
            plot.at(tick / TICKS_PER_SECOND);
          }
          Uninterruptibles.sleepUninterruptibly(TICK);
        }
      }
    }
  }
}
