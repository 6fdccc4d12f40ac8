package dev.braid.benchmarks.workload;

import java.math.BigDecimal;

/** A row of the workload. Its stamp rises with each write of its key. */
public record Order(
    long id, String customer, String status, int qty, BigDecimal total, String note, long stamp) {
  /** Touches every column, at a small part of the cost of {@link #hashCode}. */
  long checksum() {
    return id
        + 31L * qty
        + stamp
        + note.charAt(note.length() - 1)
        + customer.length()
        + status.length()
        + total.precision();
  }
}
