package dev.braid.engine.catalog;

import dev.braid.core.schema.TableName;
import dev.braid.engine.error.ErrorCode;
import java.util.Locale;

/** The sizes past which the engine refuses. */
public final class Limits {
  public static final int COLUMNS = 4096;
  public static final int KEY_BYTES = 32 << 10;
  public static final int ROW_BYTES = 16 << 20;

  /** Of pending keys and cells, with {@link #ROW_OVERHEAD} more for each row. */
  public static final int TRANSACTION_BYTES = 512 << 20;

  public static final int ROW_OVERHEAD = 128;

  private Limits() {}

  /** Refuses a size that is past its limit. */
  public static void check(long size, int limit, String what, TableName table, String remedy) {
    if (size > limit) {
      throw ErrorCode.LIMIT_EXCEEDED.exception(
          String.format(
              Locale.ROOT,
              "The %s would be %,d in %s, and the limit is %,d. %s",
              what,
              size,
              table,
              limit,
              remedy));
    }
  }
}
