package dev.braid.engine.syntax;

import com.google.common.collect.Lists;
import dev.braid.core.Scope;
import dev.braid.core.schema.TableName;
import dev.braid.core.type.DataType;
import dev.braid.core.type.SqlType;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.error.Location;
import dev.braid.engine.grammar.SqlBaseVisitor;
import dev.braid.engine.grammar.SqlParser;
import dev.braid.engine.syntax.Expr.Reference;
import dev.braid.engine.syntax.Stmt.OnDuplicate;
import dev.braid.engine.syntax.Stmt.Target;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Turns a statement's parse tree into a {@link Stmt}. */
final class StatementReader extends SqlBaseVisitor<Stmt> {
  private final ExpressionReader expressions;

  StatementReader(ExpressionReader expressions) {
    this.expressions = expressions;
  }

  @Override
  public Stmt.Select visitSelect(SqlParser.SelectContext select) {
    if (select.table().size() > 1) {
      throw Diagnosis.notSupported("Joins are", select.table(1).getStart());
    }
    Expr limit = expressions.optional(select.limit);
    if (select.FETCH() != null) {
      Location at = Lexemes.at(select.FETCH().getSymbol());
      if (limit != null) {
        throw ErrorCode.SYNTAX.at(at, "Write LIMIT or FETCH, not both.");
      }
      limit = select.fetch == null ? new Expr.Literal(1, at) : expressions.visit(select.fetch);
    }
    int aggregatesBefore = expressions.aggregateCount();
    List<Stmt.Item> items = select.selectItem().stream().map(this::item).toList();
    for (Stmt.Item item : items) {
      if (items.size() > 1 && item instanceof Stmt.Star star && star.qualifier().isEmpty()) {
        throw ErrorCode.SYNTAX.at(
            star.at(),
            "A plain * must be all that is selected. List the columns, or write table.*.");
      }
    }
    List<Stmt.Ordering> orderBy = orderBy(select.orderBy());
    boolean aggregates = expressions.aggregateCount() > aggregatesBefore;
    return new Stmt.Select(
        hints(select.HINT()),
        select.DISTINCT() != null,
        items,
        select.FROM() == null ? null : target(select.table(0)),
        where(select.where()),
        aggregates || select.GROUP() != null || select.HAVING() != null,
        expressions.all(select.expressions()),
        expressions.optional(select.having),
        orderBy,
        limit,
        expressions.optional(select.offset));
  }

  private static List<Stmt.Hint> hints(@Nullable TerminalNode comment) {
    if (comment == null) {
      return List.of();
    }
    String text = comment.getText();
    Location at = Lexemes.at(comment.getSymbol());
    int open = "/*+".length();
    return BoundedParser.of(
            text.substring(open, text.length() - "*/".length()),
            new Location(at.line(), at.column() + open))
        .read(BoundedParser::hintsRoot)
        .hint()
        .stream()
        .map(
            hint ->
                new Stmt.Hint(
                    Lexemes.name(hint.name()),
                    hint.hintArgument().stream().map(StatementReader::argument).toList(),
                    Lexemes.at(hint)))
        .toList();
  }

  private static String argument(SqlParser.HintArgumentContext argument) {
    return argument.STRING() != null
        ? Lexemes.string(argument.getStart())
        : Lexemes.word(argument.getStart()).toUpperCase(Locale.ROOT);
  }

  private Stmt.Item item(SqlParser.SelectItemContext item) {
    return item.STAR() != null
        ? new Stmt.Star(Lexemes.names(item.name()), Lexemes.at(item))
        : new Stmt.Output(
            expressions.visit(item.expression()),
            item.alias == null ? null : Lexemes.name(item.alias));
  }

  private @Nullable Expr where(SqlParser.@Nullable WhereContext where) {
    return where == null ? null : expressions.visit(where.expression());
  }

  /** NULL comes first in either direction unless NULLS says otherwise, as it is in a key. */
  private List<Stmt.Ordering> orderBy(SqlParser.@Nullable OrderByContext orderBy) {
    return orderBy == null
        ? List.of()
        : orderBy.ordering().stream()
            .map(
                entry ->
                    new Stmt.Ordering(
                        expressions.visit(entry.expression()),
                        entry.DESC() != null,
                        entry.LAST() == null))
            .toList();
  }

  @Override
  public Stmt visitWrite(SqlParser.WriteContext write) {
    SqlParser.OnDuplicateContext clause = write.onDuplicate();
    OnDuplicate onDuplicate;
    if (clause == null) {
      onDuplicate = write.INSERT() == null ? OnDuplicate.OVERWRITE : OnDuplicate.FAIL;
    } else if (clause.IGNORE() != null) {
      onDuplicate = OnDuplicate.IGNORE;
    } else {
      onDuplicate = clause.UPDATE() == null ? OnDuplicate.UPDATE_ONLY : OnDuplicate.UPDATE;
    }
    return new Stmt.Put(
        target(write.tableName()),
        write.columnNames() == null ? List.of() : columns(write.columnNames()),
        write.cells().stream().map(row -> expressions.all(row.cell())).toList(),
        write.select() == null ? null : visitSelect(write.select()),
        onDuplicate,
        clause == null || clause.IGNORE() != null ? List.of() : assignments(clause.assignments()));
  }

  @Override
  public Stmt visitUpdate(SqlParser.UpdateContext update) {
    return new Stmt.Update(
        target(update.table()), assignments(update.assignments()), where(update.where()));
  }

  private List<Stmt.Assignment> assignments(SqlParser.AssignmentsContext list) {
    List<SqlParser.ColumnNameContext> columns = list.columnName();
    List<Expr> values = expressions.all(list.expression());
    return IntStream.range(0, values.size())
        .mapToObj(i -> new Stmt.Assignment(column(columns.get(i)), values.get(i)))
        .toList();
  }

  @Override
  public Stmt visitDelete(SqlParser.DeleteContext delete) {
    return new Stmt.Delete(
        target(delete.table()),
        where(delete.where()),
        orderBy(delete.orderBy()),
        expressions.optional(delete.count()));
  }

  @Override
  public Stmt visitCreateTable(SqlParser.CreateTableContext create) {
    List<Stmt.KeyPart> key = new ArrayList<>();
    if (create.primaryKey() != null) {
      for (SqlParser.KeyPartContext part : create.primaryKey().keyPart()) {
        key.add(new Stmt.KeyPart(Lexemes.name(part.name()), part.DESC() != null, Lexemes.at(part)));
      }
    }
    List<Stmt.ColumnSpec> columns = columnSpecs(create.columnDefinition(), key);
    List<Stmt.Setting> properties = new ArrayList<>(properties(create.properties()));
    if (create.IMMUTABLE() != null) {
      properties.add(new Stmt.Setting("IMMUTABLE_ROWS", "TRUE", Lexemes.at(create)));
    }
    return new Stmt.CreateTable(
        target(create.tableName()),
        create.ifNotExists() != null,
        columns,
        key,
        properties,
        create.row() == null ? List.of() : row(create.row()));
  }

  /** A column that is declared as the key is added to the key, which must be empty. */
  private List<Stmt.ColumnSpec> columnSpecs(
      List<SqlParser.ColumnDefinitionContext> definitions, List<Stmt.KeyPart> key) {
    List<Stmt.ColumnSpec> columns = new ArrayList<>();
    for (SqlParser.ColumnDefinitionContext definition : definitions) {
      Reference name = column(definition.columnName());
      DataType type = Lexemes.type(definition.type());
      if (type.size() == DataType.UNSET
          && (type.base() == SqlType.CHAR || type.base() == SqlType.BINARY)) {
        throw ErrorCode.MISSING_LENGTH.at(
            Lexemes.at(definition.type()),
            "Column " + name + " needs a length, as in " + type.base() + "(10).");
      }
      boolean notNull = false;
      Expr defaultValue = null;
      for (SqlParser.ColumnOptionContext option : definition.columnOption()) {
        if (option.DEFAULT() != null) {
          defaultValue = expressions.visit(option.value());
        } else if (option.NULL() != null) {
          notNull = option.NOT() != null;
        } else if (key.isEmpty()) {
          notNull = true;
          key.add(new Stmt.KeyPart(name.name(), option.DESC() != null, name.at()));
        } else {
          throw ErrorCode.SECOND_PRIMARY_KEY.at(
              Lexemes.at(option),
              "A table has one primary key. For several columns, write CONSTRAINT PK PRIMARY KEY (A, B).");
        }
      }
      Expr using =
          definition.getParent() instanceof SqlParser.AddedColumnContext added
              ? expressions.optional(added.expression())
              : null;
      columns.add(new Stmt.ColumnSpec(name, type, notNull, defaultValue, using));
    }
    return columns;
  }

  /** A family before a property's name is dropped, as families are not stored apart. */
  static List<Stmt.Setting> properties(SqlParser.@Nullable PropertiesContext list) {
    if (list == null) {
      return List.of();
    }
    List<Stmt.Setting> properties = new ArrayList<>();
    for (SqlParser.PropertyContext property : list.property()) {
      String value =
          property.name() != null
              ? Lexemes.name(property.name())
              : String.valueOf(
                  Lexemes.literal(property.getStop(), property.MINUS() == null ? "" : "-"));
      properties.add(
          new Stmt.Setting(column(property.columnName()).name(), value, Lexemes.at(property)));
    }
    return properties;
  }

  @Override
  public Stmt visitDropTable(SqlParser.DropTableContext drop) {
    return new Stmt.DropTable(target(drop.tableName()), drop.ifExists() != null);
  }

  @Override
  public Stmt visitAlterTable(SqlParser.AlterTableContext alter) {
    Target table = target(alter.tableName());
    SqlParser.AlterationContext change = alter.alteration();
    if (change instanceof SqlParser.AddColumnsContext add) {
      List<Stmt.KeyPart> key = new ArrayList<>();
      List<Stmt.ColumnSpec> columns =
          columnSpecs(
              Lists.transform(add.addedColumn(), SqlParser.AddedColumnContext::columnDefinition),
              key);
      if (!key.isEmpty()) {
        throw Diagnosis.notSupported("Adding a column to the primary key is", add.getStart());
      }
      return new Stmt.AddColumns(table, add.ifNotExists() != null, columns);
    } else if (change instanceof SqlParser.DropColumnsContext drop) {
      return new Stmt.DropColumns(table, drop.ifExists() != null, columns(drop.columnNames()));
    } else if (change instanceof SqlParser.SetPropertiesContext set) {
      return new Stmt.SetProperties(table, properties(set.properties()));
    } else if (change instanceof SqlParser.SplitContext split) {
      return new Stmt.Split(table, row(split.row()));
    } else if (change instanceof SqlParser.MergeContext merge) {
      return new Stmt.Merge(table, row(merge.row(0)), row(merge.row(1)));
    }
    return new Stmt.Compact(table);
  }

  @Override
  public Stmt visitCreateCdc(SqlParser.CreateCdcContext create) {
    Set<Scope> scopes = EnumSet.noneOf(Scope.class);
    for (SqlParser.NameContext scope : create.scopes) {
      scopes.add(Scopes.named(Lexemes.name(scope), ErrorCode.SYNTAX, Lexemes.at(scope)));
    }
    return new Stmt.CreateCdc(
        Lexemes.name(create.name(0)),
        target(create.tableName()),
        create.ifNotExists() != null,
        scopes,
        properties(create.properties()));
  }

  @Override
  public Stmt visitBackup(SqlParser.BackupContext backup) {
    return new Stmt.Backup(
        new Target(TableName.ALL, null, Lexemes.at(backup)), expressions.visit(backup.value()));
  }

  @Override
  public Stmt visitDropCdc(SqlParser.DropCdcContext drop) {
    Target table = target(drop.tableName());
    TableName name = new TableName(table.name().schema(), Lexemes.name(drop.name()));
    return new Stmt.DropCdc(
        new Target(name, null, Lexemes.at(drop.name())), table, drop.ifExists() != null);
  }

  @Override
  public Stmt visitStreams(SqlParser.StreamsContext streams) {
    return new StreamStatementReader(this, expressions).visit(streams.streamStatement());
  }

  private List<Expr> row(SqlParser.RowContext row) {
    return expressions.all(row.expression());
  }

  private static List<Reference> columns(SqlParser.ColumnNamesContext list) {
    return list.columnName().stream().map(StatementReader::column).toList();
  }

  private static Reference column(SqlParser.ColumnNameContext column) {
    return new Reference(Lexemes.names(column.name()), Lexemes.at(column));
  }

  private static Target target(SqlParser.TableContext table) {
    Target plain = target(table.tableName());
    return table.name() == null
        ? plain
        : new Target(plain.name(), Lexemes.name(table.name()), plain.at());
  }

  static Target target(SqlParser.TableNameContext table) {
    List<String> parts = Lexemes.names(table.name());
    TableName name =
        new TableName(parts.size() == 1 ? "" : parts.get(0), parts.get(parts.size() - 1));
    return new Target(name, null, Lexemes.at(table));
  }
}
