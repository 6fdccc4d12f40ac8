package dev.braid.engine.table;

import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.type.DataType;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.expression.Binder;
import dev.braid.engine.expression.Evaluator;
import dev.braid.engine.expression.Functions;
import dev.braid.engine.expression.Inputs;
import dev.braid.engine.expression.Scalar;
import dev.braid.engine.expression.Trend;
import dev.braid.engine.expression.Tuple;
import dev.braid.engine.names.Heading;
import dev.braid.engine.names.RowNames;
import dev.braid.engine.row.Image;
import dev.braid.engine.row.TableRow;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.syntax.Parsed;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A condition under which a row is expired. If it uses the time, it must stay true once it is, so
 * that bisection finds the moment at which that happens, once for each write.
 */
final class TtlCondition implements Ttl {
  private static final long LAST_MILLI = Instant.parse("2200-01-01T00:00:00Z").toEpochMilli();

  private final TableSchema schema;
  private final RowNames rowNames;
  private final Set<Column> columns = new HashSet<>();
  private final Binder binder;
  private final Evaluator condition;
  private final boolean timed;
  private int clockUses;

  private TtlCondition(Expr expression, TableSchema schema, Heading heading) {
    this.schema = schema;
    rowNames = new RowNames(heading, Map.of(), ErrorCode.MISPLACED_AGGREGATE);
    binder = new Binder(this::resolve, Inputs.none());
    condition = binder.condition(expression).evaluator();
    timed = clockUses > 0;
    Trend.requireRising(expression, this::usesClock);
  }

  static Ttl of(String text, TableSchema schema, Heading heading) {
    try {
      return new TtlCondition(Parsed.expression(text), schema, heading);
    } catch (EngineException e) {
      throw new EngineException(
          e.sqlState(),
          e.errorCode(),
          "In the TTL condition of " + schema.table() + ": " + e.problem(),
          e);
    }
  }

  /** A row's slots are its columns, the time of its write, and the time now. */
  private @Nullable Scalar resolve(Expr part, Binder within) {
    int width = schema.columns().size();
    DataType clock = Functions.clockType(part);
    if (clock != null) {
      clockUses++;
      return new Scalar(clock, new Evaluator.Slot(width + 1));
    }
    int slot = rowNames.slot(part);
    if (slot > width) {
      throw ErrorCode.NOT_SUPPORTED.exception(
          "A row's partition is not supported here, as it can change.");
    } else if (slot >= 0 && slot < width) {
      columns.add(schema.columns().get(slot));
    }
    return rowNames.resolve(part, within);
  }

  private boolean usesClock(Expr part) {
    if (part instanceof Expr.RowOf row) {
      return row.items().stream().anyMatch(this::usesClock);
    }
    int before = clockUses;
    binder.bind(part);
    return clockUses > before;
  }

  @Override
  public Set<Column> columns() {
    return columns;
  }

  @Override
  public long expiry(Image row, long written) {
    int width = schema.columns().size();
    @Nullable Object[] values = new Object[width + 2];
    TableRow cells = new TableRow(new byte[0], 0, row);
    for (Column column : columns) {
      int place = schema.columns().indexOf(column);
      values[place] = cells.get(place);
    }
    values[width] = Instant.ofEpochMilli(written);
    if (holds(values, written)) {
      return written;
    } else if (!timed || !holds(values, LAST_MILLI)) {
      return Long.MAX_VALUE;
    }
    long alive = written;
    long expired = LAST_MILLI;
    while (expired - alive > 1) {
      long middle = (alive + expired) >>> 1;
      if (holds(values, middle)) {
        expired = middle;
      } else {
        alive = middle;
      }
    }
    return expired;
  }

  /** A row for which the condition cannot be computed is kept. */
  private boolean holds(@Nullable Object[] values, long now) {
    values[values.length - 1] = Instant.ofEpochMilli(now);
    try {
      return condition.holds(Tuple.of(values));
    } catch (EngineException e) {
      return false;
    }
  }
}
