package dev.braid.engine.table;

import dev.braid.core.schema.TableName;
import dev.braid.engine.error.ErrorCode;
import java.util.Locale;

/** The sizes past which the engine refuses. */
public enum Limit {
  COLUMNS(4096, "row", "columns", "Use fewer columns."),
  KEY(32 << 10, "key", "bytes", "Use a shorter key, such as a hash."),
  ROW(16 << 20, "row", "bytes", "Spread the value over several rows."),
  TRANSACTION(
      (int) Math.min(512 << 20, Runtime.getRuntime().maxMemory() / 4),
      "transaction",
      "bytes",
      "It is a quarter of the heap, and at most 512 MiB. Commit more often.");

  private final int most;
  private final String subject;
  private final String unit;
  private final String remedy;

  Limit(int most, String subject, String unit, String remedy) {
    this.most = most;
    this.subject = subject;
    this.unit = unit;
    this.remedy = remedy;
  }

  public int most() {
    return most;
  }

  public void check(long size, TableName table) {
    if (size > most) {
      throw ErrorCode.LIMIT_EXCEEDED.exception(
          String.format(
              Locale.ROOT,
              "A %s in %s would have %,d %s, and the limit is %,d. %s",
              subject,
              table,
              size,
              unit,
              most,
              remedy));
    }
  }
}
