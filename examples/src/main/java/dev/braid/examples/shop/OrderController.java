package dev.braid.examples.shop;

import dev.braid.core.Start;
import dev.braid.reactor.Braid;
import dev.braid.spring.ServerSentChanges;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

@RestController
final class OrderController {
  private static final int MAX_NAME_LENGTH = 80;
  private static final int MAX_QUANTITY = 99;
  private static final Map<String, BigDecimal> PRICES =
      Map.of(
          "Manila rope",
          new BigDecimal("24.50"),
          "Waxed twine",
          new BigDecimal("6.90"),
          "Splicing fid",
          new BigDecimal("18.00"));

  record Purchase(@Nullable String customer, @Nullable String item, int quantity) {}

  private final AtomicLong ids = new AtomicLong(1_000);
  private final JdbcClient sql;
  private final Braid braid;
  private final ServerSentChanges changes;

  OrderController(JdbcClient sql, Braid braid, ServerSentChanges changes) {
    this.sql = sql;
    this.braid = braid;
    this.changes = changes;
  }

  /** The orders as they are, and then their changes. A browser that reconnects misses none. */
  @GetMapping("/orders/live")
  Flux<ServerSentEvent<Object>> live(
      @RequestHeader(name = "Last-Event-ID", required = false) @Nullable String lastEventId) {
    return changes.of(braid.stream("orders_cdc").from(Start.snapshot()), lastEventId);
  }

  @PostMapping("/orders")
  Mono<Void> place(@RequestBody Purchase purchase) {
    String item = Objects.requireNonNullElse(purchase.item, "");
    BigDecimal price = PRICES.get(item);
    if (price == null
        || purchase.customer == null
        || purchase.customer.isBlank()
        || purchase.customer.length() > MAX_NAME_LENGTH
        || purchase.quantity < 1
        || purchase.quantity > MAX_QUANTITY) {
      throw new ResponseStatusException(
          HttpStatus.BAD_REQUEST,
          "Give a name of up to "
              + MAX_NAME_LENGTH
              + " characters, an item that we sell, and a quantity from 1 to "
              + MAX_QUANTITY
              + ".");
    }
    return update(
        "INSERT INTO orders VALUES (?, ?, ?, ?, ?, 'NEW')",
        ids.incrementAndGet(),
        purchase.customer,
        item,
        purchase.quantity,
        price.multiply(BigDecimal.valueOf(purchase.quantity)));
  }

  @PutMapping("/orders/{id}/shipment")
  Mono<Void> ship(@PathVariable long id) {
    return update("UPDATE orders SET status = 'SHIPPED' WHERE id = ? AND status = 'PACKED'", id);
  }

  /** Puts the orders that are still to come in a partition of their own. */
  @PutMapping("/orders/split")
  Mono<Void> split() {
    return update("ALTER TABLE orders SPLIT AT (?)", ids.get() + 1);
  }

  private Mono<Void> update(String statement, Object... parameters) {
    return Mono.fromCallable(() -> sql.sql(statement).params(parameters).update())
        .subscribeOn(Schedulers.boundedElastic())
        .then();
  }
}
