package dev.braid.engine.query;

import com.google.common.collect.Streams;
import dev.braid.core.schema.Spelling;
import dev.braid.core.schema.TableName;
import dev.braid.core.time.Instants;
import dev.braid.core.type.DataType;
import dev.braid.engine.access.Access;
import dev.braid.engine.access.CdcHints;
import dev.braid.engine.access.CdcSource;
import dev.braid.engine.access.Demand;
import dev.braid.engine.access.Source;
import dev.braid.engine.access.TableSource;
import dev.braid.engine.access.Tuples;
import dev.braid.engine.access.ViewSource;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.catalog.Catalog;
import dev.braid.engine.catalog.StreamingView;
import dev.braid.engine.commit.Transaction;
import dev.braid.engine.database.Database;
import dev.braid.engine.error.Cancellation;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.expression.Binder;
import dev.braid.engine.expression.Inputs;
import dev.braid.engine.expression.Tuple;
import dev.braid.engine.names.Heading;
import dev.braid.engine.names.RowNames;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.syntax.Stmt;
import dev.braid.engine.system.SystemTable;
import dev.braid.engine.table.Cdc;
import dev.braid.engine.table.Table;
import dev.braid.engine.value.Conversions;
import dev.braid.engine.value.Typing;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where one run of a statement takes place.
 *
 * @param memoryLimit the bytes that it may hold to sort, group or find duplicates
 */
public record Context(
    Database database,
    Catalog catalog,
    Transaction transaction,
    boolean autoCommit,
    Inputs inputs,
    long memoryLimit,
    Cancellation cancellation) {
  /** The table that a statement writes or alters. */
  public TableSource table(Stmt.Target target) {
    Table table = catalog.findTable(target.name());
    if (table == null) {
      throw unknown(target, "table", tableNames());
    }
    return new TableSource(target, table, transaction);
  }

  public Cdc cdc(Stmt.Target target) {
    Cdc cdc = catalog.findCdc(target.name());
    if (cdc == null) {
      throw unknown(target, "CDC object", cdcNames());
    }
    return cdc;
  }

  /** A change stream, a CDC object, or the database's capture. */
  public Capture capture(Stmt.Target target) {
    Capture capture = catalog.findCapture(target.name());
    if (capture == null) {
      throw unknown(target, "stream", catalog.captures().stream().map(Capture::name));
    }
    return capture;
  }

  /** The value of an expression that names no column, which must not be NULL. */
  public Object required(Expr expression, DataType type) {
    Object value = Conversions.convert(constants().value(expression, type), type, expression.at());
    if (value == null) {
      throw ErrorCode.INVALID_ARGUMENT.at(
          expression.at(), "This cannot be NULL. Give a " + type + ".");
    }
    return value;
  }

  /**
   * A moment in a stream. Unlike a column it takes no time of day alone, which would lie in 1970.
   */
  public Instant moment(Expr expression) {
    if (!(constants().value(expression, Typing.TIMESTAMP) instanceof String text)) {
      return (Instant) required(expression, Typing.TIMESTAMP);
    }
    try {
      return Instants.parse(text);
    } catch (DateTimeException e) {
      throw ErrorCode.TYPE_MISMATCH.at(expression.at(), String.valueOf(e.getMessage()));
    }
  }

  /** The number of rows that a LIMIT or an OFFSET gives. */
  public long count(@Nullable Expr count, long unset) {
    if (count == null) {
      return unset;
    }
    Object value =
        Conversions.convert(constants().value(count, Typing.BIGINT), Typing.BIGINT, count.at());
    if (value instanceof Long rows && rows < 0) {
      throw ErrorCode.OUT_OF_RANGE.at(count.at(), "A number of rows cannot be negative.");
    }
    return value == null ? unset : (Long) value;
  }

  /** Binds expressions that can name no column. */
  public Binder constants() {
    return rows(SingleRow.HEADING, ErrorCode.MISPLACED_AGGREGATE);
  }

  /** Binds expressions of one row, and gives an aggregate among them a failure. */
  public Binder rows(Heading heading, ErrorCode onAggregate) {
    return new Binder(new RowNames(heading, Map.of(), onAggregate), inputs);
  }

  Source source(Stmt.Select select) {
    Stmt.Target target = select.from();
    CdcHints hints = CdcHints.of(select.hints());
    if (target == null) {
      return new SingleRow();
    }
    Cdc cdc = catalog.findCdc(target.name());
    if (cdc != null) {
      return new CdcSource(
          target, cdc, catalog.table(cdc.table()), database.changes(Capture.of(cdc)), hints);
    } else if (catalog.findTable(target.name()) != null && hints.snapshot() == null) {
      return table(target);
    }
    StreamingView view = catalog.findView(target.name());
    if (view != null && hints.snapshot() == null) {
      return new ViewSource(target, view, database.views());
    }
    SystemTable system = SystemTable.find(target.name());
    if (hints.snapshot() != null) {
      throw unknown(target, "CDC object", cdcNames());
    } else if (system == null) {
      throw unreadable(target);
    }
    return system.source(target, database);
  }

  private EngineException unreadable(Stmt.Target target) {
    TableName name = target.name();
    if (catalog.findCapture(name) != null) {
      return ErrorCode.TABLE_UNDEFINED.at(
          target.at(),
          name
              + " is a change stream, which SELECT cannot read. Use SHOW CHANGES FOR one of its tables, or make a streaming view of it.");
    }
    return unknown(
        target,
        "table, CDC object or view",
        Streams.concat(
            tableNames(),
            cdcNames(),
            catalog.views().stream().map(StreamingView::name),
            SystemTable.all().stream()
                .map(SystemTable::name)
                .filter(
                    system ->
                        system.schema().equals(name.schema())
                            || system.name().equals(name.name()))));
  }

  private Stream<TableName> tableNames() {
    return catalog.tables().stream().map(Table::name);
  }

  private Stream<TableName> cdcNames() {
    return catalog.cdcs().stream().map(Cdc::name);
  }

  /** Only the names that the statement could take are suggested. */
  private EngineException unknown(Stmt.Target target, String wanted, Stream<TableName> fitting) {
    TableName name = target.name();
    List<String> known = fitting.map(TableName::toString).sorted().toList();
    if (catalog.isUsed(name) || SystemTable.find(name) != null) {
      return ErrorCode.TABLE_UNDEFINED.at(
          target.at(),
          "This statement needs a %s, and %s is a %s. %s"
              .formatted(
                  wanted,
                  name,
                  kindOf(name),
                  known.isEmpty()
                      ? "Create one first."
                      : "Name one, such as " + known.get(0) + "."));
    }
    String advice =
        known.isEmpty() ? " This database has none yet." : Spelling.advice(name.toString(), known);
    return ErrorCode.TABLE_UNDEFINED.at(
        target.at(), "There is no " + wanted + " named " + name + "." + advice);
  }

  private String kindOf(TableName name) {
    Capture capture = catalog.findCapture(name);
    if (capture != null) {
      return capture.isCdcObject() ? "CDC object" : "change stream";
    } else if (catalog.findView(name) != null) {
      return "view";
    }
    return catalog.findTable(name) != null ? "table" : "system table";
  }

  /** What a query with no FROM reads. */
  private static final class SingleRow implements Source {
    static final Heading HEADING = new Heading(null, Map.of(), List.of());

    @Override
    public Heading heading() {
      return HEADING;
    }

    @Override
    public Access access(Demand demand) {
      return new Access(
          "SINGLE ROW", demand.order().size(), 0, () -> Tuples.of(List.of(Tuple.EMPTY)));
    }
  }
}
