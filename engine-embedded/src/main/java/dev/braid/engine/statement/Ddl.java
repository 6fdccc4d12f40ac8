package dev.braid.engine.statement;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableName;
import dev.braid.engine.access.Tuples;
import dev.braid.engine.database.Database;
import dev.braid.engine.database.Definitions;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.names.Heading;
import dev.braid.engine.query.Context;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.syntax.Stmt;
import dev.braid.engine.syntax.StreamStmt;
import dev.braid.engine.system.SystemTable;
import dev.braid.engine.table.Table;
import dev.braid.engine.table.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs DDL. All that can be wrong with a statement is found before it changes anything. */
public final class Ddl {

  private final Context context;
  private final Database database;
  private final Stmt.Target target;
  private final TableName name;

  private Ddl(Stmt.Target target, Context context) {
    this.context = context;
    this.database = context.database();
    this.target = target;
    this.name = target.name();
  }

  /** Gives the row of {@link StreamCreation#columns}, for a statement that has any. */
  @CanIgnoreReturnValue
  public static Tuples run(Stmt.Ddl statement, Context context) {
    Stmt.Target target = statement.table();
    if (target.name().schema().equals(SystemTable.SCHEMA)) {
      throw ErrorCode.READ_ONLY.at(target.at(), "The SYSTEM schema is read-only. Use another.");
    }
    if (statement instanceof StreamStmt.Create create) {
      return Tuples.of(List.of(StreamCreation.run(create, context)));
    } else if (statement instanceof StreamStmt.CreateChangefeed create) {
      return Tuples.of(List.of(StreamCreation.run(create, context)));
    } else if (statement instanceof StreamStmt stream) {
      new StreamDdl(target, context).run(stream);
    } else {
      new Ddl(target, context).run(statement);
    }
    return Tuples.of(List.of());
  }

  private void run(Stmt.Ddl statement) {
    Definitions definitions = database.definitions();
    if (statement instanceof Stmt.CreateTable create) {
      definitions.createTable(newTable(create), create.ifNotExists());
    } else if (statement instanceof Stmt.DropTable drop) {
      definitions.dropTable(drop.ifExists() ? name : table().name(), drop.ifExists());
    } else if (statement instanceof Stmt.CreateCdc create) {
      definitions.createCdc(
          create.name(),
          table().name(),
          create.scopes(),
          Settings.ofCdc(create.properties()),
          create.ifNotExists());
    } else if (statement instanceof Stmt.DropCdc drop) {
      TableName cdc = drop.ifExists() ? drop.cdc().name() : context.cdc(drop.cdc()).name();
      definitions.dropCdc(cdc.name(), name, drop.ifExists());

    } else {
      alter(statement, table());
    }
  }

  private void alter(Stmt.Ddl statement, Table table) {
    Definitions definitions = database.definitions();
    if (statement instanceof Stmt.AddColumns add) {
      definitions.addColumns(name, ColumnSpecs.added(add, context), add.ifNotExists());
    } else if (statement instanceof Stmt.DropColumns drop) {
      dropColumns(drop, table);
    } else if (statement instanceof Stmt.SetProperties set) {
      definitions.setProperties(name, Settings.ofAlteredTable(set.properties()));
    } else if (statement instanceof Stmt.Split split) {
      database.split(name, key(split.key()));
    } else if (statement instanceof Stmt.Merge merge) {
      database.merge(name, key(merge.first()), key(merge.second()));
    } else {
      database.compact(name);
    }
  }

  private Table table() {
    return context.table(target).table();
  }

  private TableDefinition newTable(Stmt.CreateTable create) {
    if (create.key().isEmpty()) {
      throw ErrorCode.PRIMARY_KEY_MISSING.at(
          target.at(),
          name
              + " has no primary key. Put PRIMARY KEY after a column, or add CONSTRAINT PK PRIMARY KEY (A, B).");
    }
    Map<String, String> properties = Settings.ofNewTable(create.properties());
    List<List<@Nullable Object>> splits = new ArrayList<>();
    for (Expr point : create.splits()) {
      splits.add(key(List.of(point)));
    }
    return new TableDefinition(
        name, ColumnSpecs.ofNewTable(create, properties, context), properties, splits);
  }

  private void dropColumns(Stmt.DropColumns drop, Table table) {
    Heading heading = context.table(target).heading();
    List<Column> columns =
        drop.columns().stream()
            .filter(column -> !drop.ifExists() || heading.find(column) >= 0)
            .map(column -> table.schema().columns().get(heading.slot(column)))
            .distinct()
            .toList();
    if (!columns.isEmpty()) {
      database.definitions().dropColumns(name, columns, drop.ifExists());
    }
  }

  /** The leading values of a key, written as a list or as one row value. */
  private List<@Nullable Object> key(List<Expr> parts) {
    List<@Nullable Object> values = new ArrayList<>();
    for (Expr part :
        parts.size() == 1 && parts.get(0) instanceof Expr.RowOf row ? row.items() : parts) {
      values.add(context.constants().value(part, null));
    }
    return values;
  }
}
