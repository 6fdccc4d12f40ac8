package dev.braid.benchmarks.workload;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import dev.braid.core.ChangeEvent;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Holds a reader to what was written: the number of changes, a checksum of their columns, and each
 * key's order. A thorough tally also hashes every byte of both images.
 */
public final class Tally {
  private final boolean thorough;
  private final long[] stamps = new long[Orders.KEYS];
  private long rows;
  private long checksum;
  private long hashes;
  private long outOfOrder;

  public Tally(boolean thorough) {
    this.thorough = thorough;
  }

  public void add(ChangeEvent event) {
    add(thorough ? event.before(Order.class) : null, requireNonNull(event.after(Order.class)));
  }

  /** Only a thorough tally looks at the row before. */
  public void add(@Nullable Order before, Order after) {
    add(thorough ? Objects.hashCode(before) : 0, after);
  }

  void add(int hashBefore, Order after) {
    rows++;
    checksum += after.checksum();
    hashes += thorough ? 31L * hashBefore + after.hashCode() : 0;
    if (after.id() < stamps.length) {
      outOfOrder += after.stamp() < stamps[(int) after.id()] ? 1 : 0;
      stamps[(int) after.id()] = after.stamp();
    }
  }

  public boolean isThorough() {
    return thorough;
  }

  public long rows() {
    return rows;
  }

  public void requireSame(Tally written) {
    checkState(
        rows == written.rows
            && checksum == written.checksum
            && (!thorough || hashes == written.hashes),
        "Read %s rows that differ from the %s written.",
        rows,
        written.rows);
    checkState(outOfOrder == 0, "%s changes came before older ones of their rows.", outOfOrder);
  }
}
