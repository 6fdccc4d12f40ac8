package dev.braid.examples.shop;

import dev.braid.spring.Change;
import dev.braid.spring.ChangeListener;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Packs each new order. With several shops running, the group would share the work. */
@Component
final class Warehouse {
  private final JdbcClient sql;

  Warehouse(JdbcClient sql) {
    this.sql = sql;
  }

  @ChangeListener(stream = "orders_cdc", group = "warehouse", concurrency = "4")
  void pack(Change<Order> change) {
    Order order = change.after();
    if (order != null && order.status() == Order.Status.NEW) {
      // The condition makes a change that is delivered again harmless.
      sql.sql("UPDATE orders SET status = 'PACKED' WHERE id = ? AND status = 'NEW'")
          .param(order.id())
          .update();
    }
  }
}
