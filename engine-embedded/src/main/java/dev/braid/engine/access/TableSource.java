package dev.braid.engine.access;

import com.google.common.collect.Lists;
import dev.braid.engine.commit.RowScan;
import dev.braid.engine.commit.Transaction;
import dev.braid.engine.expression.Tuple;
import dev.braid.engine.names.Heading;
import dev.braid.engine.row.TableRow;
import dev.braid.engine.syntax.Stmt;
import dev.braid.engine.table.KeyRange;
import dev.braid.engine.table.Table;
import java.util.List;

/** A table's rows, as a transaction sees them. A column's slot is its place in the schema. */
public final class TableSource implements Source {

  private final Table table;
  private final Transaction transaction;
  private final Heading heading;
  private final List<Integer> keySlots;

  public TableSource(Stmt.Target target, Table table, Transaction transaction) {
    this.table = table;
    this.transaction = transaction;
    this.heading = table.heading(target);
    this.keySlots = Lists.transform(table.schema().keyColumns(), table.schema().columns()::indexOf);
  }

  public Table table() {
    return table;
  }

  @Override
  public Heading heading() {
    return heading;
  }

  public Tuple tuple(TableRow row) {
    int columns = table.schema().columns().size();
    return slot -> {
      if (slot < columns) {
        return row.get(slot);
      }
      return slot == columns ? row.timestamp().toInstant() : table.partitionId(row.key());
    };
  }

  @Override
  public Access access(Demand demand) {
    List<Integer> slots = List.copyOf(keySlots);
    Restriction restriction = new Restriction(demand.where(), slots::contains);
    KeyRanges ranges = new KeyRanges(table, slots, restriction);
    int count = ranges.list().size();
    int forward = sorted(demand.order(), restriction, false);
    int backward = sorted(demand.order(), restriction, true);
    boolean reverse = backward > forward;
    String description;
    if (ranges.areWholeKeys()) {
      description = "POINT LOOKUP ON " + count + (count == 1 ? " KEY" : " KEYS");
    } else if (ranges.isEverything()) {
      description = "FULL SCAN";
    } else {
      description = count == 1 ? "RANGE SCAN" : "SKIP SCAN ON " + count + " RANGES";
    }
    return new Access(
        description + " OVER " + table.name() + (reverse ? " IN REVERSE" : ""),
        Math.max(forward, backward),
        ranges.areWholeKeys() && restriction.isExact() ? count : 0,
        () ->
            ranges.areWholeKeys() && count == 1
                ? lookUp(ranges.list().get(0).from())
                : scan(ranges.list(), reverse));
  }

  /** How many leading parts of an order a scan gives. Once the key is used up, no rows tie. */
  private int sorted(List<SortKey> order, Restriction restriction, boolean reverse) {
    int part = 0;
    for (int i = 0; i < order.size(); i++) {
      int slot = order.get(i).slot();
      while (part < keySlots.size() && restriction.isFixed(keySlots.get(part))) {
        part++;
      }
      if (part == keySlots.size()) {
        break;
      } else if (slot == keySlots.get(part)
          && order
              .get(i)
              .follows(table.schema().columns().get(slot), heading.fields().get(slot), reverse)) {
        part++;
      } else if (!restriction.isFixed(slot)) {
        return i;
      }
    }
    return order.size();
  }

  private Tuples lookUp(byte[] key) {
    TableRow row = transaction.get(table, key);
    return Tuples.of(row == null ? List.of() : List.of(tuple(row)));
  }

  private Tuples scan(List<KeyRange> ranges, boolean reverse) {
    RowScan scan = transaction.scan(table, ranges, reverse);
    return Tuples.of(
        () -> {
          TableRow row = scan.next();
          return row == null ? null : tuple(row);
        },
        scan::close);
  }
}
