package dev.braid.engine.syntax;

import dev.braid.core.Scope;
import dev.braid.core.schema.TableName;
import dev.braid.core.type.DataType;
import dev.braid.engine.error.Location;
import dev.braid.engine.syntax.Expr.Reference;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A statement as it was written. */
public sealed interface Stmt {
  /** A table or CDC object that a statement names. */
  record Target(TableName name, @Nullable String alias, Location at) {}

  /**
   * SELECT.
   *
   * @param grouped whether it has GROUP BY, HAVING or an aggregate
   */
  record Select(
      List<Hint> hints,
      boolean distinct,
      List<Item> items,
      @Nullable Target from,
      @Nullable Expr where,
      boolean grouped,
      List<Expr> groupBy,
      @Nullable Expr having,
      List<Ordering> orderBy,
      @Nullable Expr limit,
      @Nullable Expr offset)
      implements Stmt {}

  /** One hint, with its arguments as text. */
  record Hint(String name, List<String> arguments, Location at) {}

  /** An entry of a SELECT list. */
  sealed interface Item {}

  /** All columns, or those of one family. */
  record Star(List<String> qualifier, Location at) implements Item {}

  /** One column of a result. */
  record Output(Expr value, @Nullable String alias) implements Item {}

  /** An entry of ORDER BY. */
  record Ordering(Expr value, boolean descending, boolean nullsFirst) {}

  /** EXPLAIN. */
  record Explain(Stmt statement) implements Stmt {}

  /** A statement that writes rows. */
  sealed interface Dml extends Stmt {
    Target table();
  }

  /**
   * UPSERT or INSERT.
   *
   * @param columns empty for the table's first columns
   * @param rows empty if the rows come from the query
   * @param assignments what ON DUPLICATE KEY sets
   */
  record Put(
      Target table,
      List<Reference> columns,
      List<List<Expr>> rows,
      @Nullable Select query,
      OnDuplicate onDuplicate,
      List<Assignment> assignments)
      implements Dml {}

  /** What a {@link Put} does to a row that is already there. */
  enum OnDuplicate {
    OVERWRITE,
    FAIL,
    IGNORE,
    UPDATE,
    /** As UPDATE, and a row that is not there stays away. */
    UPDATE_ONLY
  }

  /** {@code column = value}. */
  record Assignment(Reference column, Expr value) {}

  /** UPDATE. */
  record Update(Target table, List<Assignment> assignments, @Nullable Expr where) implements Dml {}

  /** DELETE. */
  record Delete(Target table, @Nullable Expr where, List<Ordering> orderBy, @Nullable Expr limit)
      implements Dml {}

  /**
   * A statement that changes the catalog or the partitions, at once and outside any transaction.
   */
  sealed interface Ddl extends Stmt
      permits CreateTable,
          DropTable,
          AddColumns,
          DropColumns,
          SetProperties,
          Split,
          Merge,
          Compact,
          CreateCdc,
          DropCdc,
          Backup,
          StreamStmt {
    Target table();
  }

  /** CREATE TABLE. The key is here wherever it was declared. */
  record CreateTable(
      Target table,
      boolean ifNotExists,
      List<ColumnSpec> columns,
      List<KeyPart> key,
      List<Setting> properties,
      List<Expr> splits)
      implements Ddl {}

  /** A column's definition. Only one that is added can have USING. */
  record ColumnSpec(
      Reference name,
      DataType type,
      boolean notNull,
      @Nullable Expr defaultValue,
      @Nullable Expr using) {}

  /** A column of a primary key. */
  record KeyPart(String column, boolean descending, Location at) {}

  /** A property of a table or CDC object. */
  record Setting(String name, String value, Location at) {}

  /** DROP TABLE. */
  record DropTable(Target table, boolean ifExists) implements Ddl {}

  /** ALTER TABLE ADD. */
  record AddColumns(Target table, boolean ifNotExists, List<ColumnSpec> columns) implements Ddl {}

  /** ALTER TABLE DROP COLUMN. */
  record DropColumns(Target table, boolean ifExists, List<Reference> columns) implements Ddl {}

  /** ALTER TABLE SET. */
  record SetProperties(Target table, List<Setting> properties) implements Ddl {}

  /** ALTER TABLE SPLIT AT. */
  record Split(Target table, List<Expr> key) implements Ddl {}

  /** ALTER TABLE MERGE. */
  record Merge(Target table, List<Expr> first, List<Expr> second) implements Ddl {}

  /** ALTER TABLE COMPACT. */
  record Compact(Target table) implements Ddl {}

  /** CREATE CDC. With no INCLUDE there are no scopes. */
  record CreateCdc(
      String name, Target table, boolean ifNotExists, Set<Scope> scopes, List<Setting> properties)
      implements Ddl {}

  /** DROP CDC. */
  record DropCdc(Target cdc, Target table, boolean ifExists) implements Ddl {}

  /** BACKUP. Its target is the whole database. */
  record Backup(Target table, Expr to) implements Ddl {}

  /** A query that is no SELECT. */
  sealed interface Show extends Stmt {}

  /** SHOW CHANGE STREAMS. */
  record ShowStreams() implements Show {}

  /** SHOW MATERIALIZED VIEWS. */
  record ShowViews() implements Show {}

  /** SHOW CONSUMER GROUPS. */
  record ShowGroups(Target stream) implements Show {}

  /** SHOW CHANGES. */
  record ShowChanges(Target table, @Nullable Expr since, @Nullable Expr limit) implements Show {}

  /** FETCH CHANGES, by which the SDK reads a change stream through SQL. */
  record FetchChanges(Expr call) implements Show {}
}
