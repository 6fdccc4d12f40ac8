package dev.braid.examples.shop;

import java.math.BigDecimal;

/** A row of the table. */
record Order(long id, String customer, String item, int quantity, BigDecimal total, Status status) {
  enum Status {
    NEW,
    PACKED,
    SHIPPED
  }
}
