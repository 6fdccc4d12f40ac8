package dev.braid.server.demo;

import dev.braid.core.jdbc.Sql;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/** The shop's writes. Keys come from fixed ranges, so the tables stop growing. */
final class Trade {
  /** An order's id is below this. */
  static final int IDS = 10_000;

  /** Few ids are in use, so that each order soon goes through its whole life. */
  private static final int ID_STEP = 83;

  private static final int ORDERS_PER_STEP = 4;
  private static final List<String> CUSTOMERS =
      List.of(
          "Harbour Yard", "Sailing Club", "Ferry Line", "Rope Walk", "North Pier", "Sea School");
  private static final List<String> COURIERS = List.of("van", "barge", "bicycle");
  private static final List<String> ITEMS =
      List.of(
          "anchor", "cleat", "fender", "halyard", "knife", "manila", "rigging", "shackle", "twine");

  private final Sql sql;
  private final RandomGenerator random;
  private final Map<Long, String> statuses = new HashMap<>();

  Trade(Sql sql, RandomGenerator random) {
    this.sql = sql;
    this.random = random;
  }

  void step() throws SQLException {
    for (int i = 0; i < ORDERS_PER_STEP; i++) {
      advance(1 + ID_STEP * random.nextLong(IDS / ID_STEP));
    }
    if (random.nextBoolean()) {
      sql.update("UPSERT INTO stock VALUES (?, ?)", any(ITEMS), random.nextInt(500));
    } else {
      sql.update(
          "UPSERT INTO carts VALUES (?, ?, ?)",
          random.nextInt(200),
          any(ITEMS),
          random.nextInt(1, 9));
    }
  }

  /** Takes an order one step on: new, paid, shipped, gone. */
  void advance(long id) throws SQLException {
    switch (statuses.getOrDefault(id, "gone")) {
      case "gone" -> {
        BigDecimal total = BigDecimal.valueOf(random.nextInt(500, 50_000), 2);
        sql.update("UPSERT INTO orders VALUES (?, ?, 'new', ?, NULL)", id, any(CUSTOMERS), total);
        statuses.put(id, "new");
      }
      case "new" -> {
        sql.update("UPDATE orders SET status = 'paid' WHERE id = ?", id);
        statuses.put(id, "paid");
      }
      case "paid" -> {
        sql.update(
            "UPDATE orders SET status = 'shipped', courier = ? WHERE id = ?", any(COURIERS), id);
        statuses.put(id, "shipped");
      }
      default -> {
        sql.update("DELETE FROM orders WHERE id = ?", id);
        statuses.remove(id);
      }
    }
  }

  private String any(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
