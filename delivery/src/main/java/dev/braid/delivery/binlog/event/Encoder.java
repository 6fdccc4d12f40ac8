package dev.braid.delivery.binlog.event;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.braid.delivery.binlog.event.MysqlBytes.putInt;
import static dev.braid.delivery.binlog.event.MysqlBytes.putPacked;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.braid.core.BraidException;
import dev.braid.core.ChangeEvent;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableName;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.time.Hlc;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns commits and schema changes, in commit order, into groups of events. A group's events follow
 * from it alone, and not from how it was read. Not thread-safe.
 *
 * <p>Each rows event is a statement of its own, with its own table map, so a client can resume at
 * any of them.
 */
public final class Encoder {
  /** Takes the events. */
  public interface Target {
    void add(Event event) throws IOException;
  }

  /** A rows event ends with the row that passes this. */
  private static final int ROWS_BYTES = 8 << 10;

  private static final int END_OF_STATEMENT = 1;

  private static final System.Logger LOG = System.getLogger(Encoder.class.getName());
  private static final String CANNOT = "The binlog cannot go on: ";
  private static final String ANEW =
      ", and begin a new binlog: drop the change stream and create it again, or relay into a new directory.";

  private final Target target;
  private final boolean unfitAsNull;

  /** By their names in MySQL. */
  private final Map<TableName, MysqlTable> tables = new HashMap<>();

  private final Set<String> nulled = new HashSet<>();
  private @Nullable MysqlTable recent;

  /**
   * Goes on from where these tables have been announced.
   *
   * @param unfitAsNull whether NULL stands for a value outside a key that MySQL cannot hold
   */
  public Encoder(Collection<TableSchema> announced, boolean unfitAsNull, Target target) {
    this.unfitAsNull = unfitAsNull;
    this.target = target;
    announced.forEach(schema -> tables.put(nameOf(schema), new MysqlTable(schema)));
  }

  private static TableName nameOf(TableSchema schema) {
    return new TableName(MysqlTable.databaseOf(schema.table()), schema.table().name());
  }

  /**
   * Writes what creates, alters or drops a table.
   *
   * @throws BraidException if MySQL cannot have one of its names
   */
  public void define(TableSchema schema, Hlc timestamp) throws IOException {
    MysqlTable old = tables.get(nameOf(schema));
    try {
      Ddl.checkNames(schema);
      checkArgument(
          old == null || old.schema.table().equals(schema.table()),
          "the tables %s and %s would have one name in MySQL",
          schema.table(),
          old == null ? "" : old.schema.table());
    } catch (IllegalArgumentException e) {
      throw new BraidException(CANNOT + e.getMessage() + ". Use another name" + ANEW, e);
    }
    MysqlTable table = new MysqlTable(schema);
    if (old == null) {
      target.add(Groups.query(timestamp, table.database, Ddl.createDatabase(table), false));
    }
    String sql =
        old == null
            ? Ddl.create(table)
            : schema.isDropped() ? Ddl.drop(old) : Ddl.alter(old, table);
    target.add(Groups.query(timestamp, table.database, sql, true));
    tables.compute(nameOf(schema), (name, known) -> schema.isDropped() ? null : table);
    recent = null;
  }

  /**
   * Writes a transaction.
   *
   * @throws BraidException if MySQL cannot have one of its values
   */
  public void commit(Iterable<ChangeEvent> changes, Hlc timestamp) throws IOException {
    target.add(Groups.begin(timestamp));
    PeekingIterator<ChangeEvent> rest = Iterators.peekingIterator(changes.iterator());
    while (rest.hasNext()) {
      ChangeEvent first = requireNonNull(rest.peek());
      MysqlTable table = tableOf(first);
      target.add(table.tableMap(Event.seconds(timestamp)));
      target.add(rows(table, typeOf(first), timestamp, rest));
    }
    target.add(Groups.xid(timestamp));
  }

  /** Takes the first change, and those after it that can share its event. */
  private Event rows(
      MysqlTable table, EventType type, Hlc timestamp, PeekingIterator<ChangeEvent> changes) {
    Event event = new Event(type, Event.seconds(timestamp), 0);
    ByteSink out = event.bytes;
    putInt(table.id, 6, out);
    putInt(END_OF_STATEMENT, 2, out);
    putInt(2, 2, out); // The length of the extra data, which counts itself.
    putPacked(table.types.size(), out);
    for (int i = table.bitmapBytes() * (type == EventType.UPDATE_ROWS ? 2 : 1); i > 0; i--) {
      out.put(0xFF); // Images have every column.
    }
    do {
      PackedEvent change = (PackedEvent) requireNonNull(changes.next());
      if (type != EventType.WRITE_ROWS) {
        table.writeRow(
            requireNonNull(change.beforeCells()),
            out,
            (column, reason) -> onUnfit(change, column, reason));
      }
      if (type != EventType.DELETE_ROWS) {
        table.writeRow(
            requireNonNull(change.afterCells()),
            out,
            (column, reason) -> onUnfit(change, column, reason));
      }
    } while (out.size() < ROWS_BYTES
        && changes.hasNext()
        && isOf(requireNonNull(changes.peek()), table, type));
    return event;
  }

  private boolean isOf(ChangeEvent change, MysqlTable table, EventType type) {
    return typeOf(change) == type && tableOf(change).equals(table);
  }

  private static EventType typeOf(ChangeEvent change) {
    return switch (change.operation()) {
      case INSERT -> EventType.WRITE_ROWS;
      case UPDATE -> EventType.UPDATE_ROWS;
      case DELETE, TTL_DELETE -> EventType.DELETE_ROWS;
    };
  }

  private MysqlTable tableOf(ChangeEvent change) {
    TableSchema schema = change.schema();
    MysqlTable table =
        recent != null && recent.schema.table().equals(schema.table())
            ? recent
            : tables.get(nameOf(schema));
    if (table == null || !table.schema.since().equals(schema.since())) {
      throw new BraidException(
          "The binlog was not told of "
              + schema
              + " before the "
              + change
              + ". Read from a server of this release of Braid.");
    }
    recent = table;
    return table;
  }

  /** Returns if NULL is to be written. That is logged once for each column. */
  private void onUnfit(ChangeEvent change, Column column, String reason) {
    String name = change.table() + "." + column.label();
    String found = name + " has " + reason + ". It is in the " + change + ". ";
    if (column.isKey()) {
      throw new BraidException(CANNOT + found + "Correct the row" + ANEW);
    }
    if (!unfitAsNull) {
      throw new BraidException(
          CANNOT
              + found
              + "To write NULL for such values, set UNFIT_VALUES = 'null' and resume the delivery.");
    }
    if (nulled.add(name)) {
      LOG.log(
          System.Logger.Level.WARNING,
          found + "The binlog has NULL for that, and for any more such values.");
    }
  }
}
