package dev.braid.engine.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The DDL of change streams, their groups and their views. Its target is the stream or the view.
 */
public sealed interface StreamStmt extends Stmt.Ddl {
  /** ALTER DATABASE SET CDC. */
  record CaptureDatabase(Stmt.Target table, boolean on) implements StreamStmt {}

  /** CREATE CHANGE STREAM. With no tables listed, it is on all. */
  record Create(
      Stmt.Target table, boolean ifNotExists, List<Stmt.Target> on, List<Stmt.Setting> options)
      implements StreamStmt {}

  /** CREATE CHANGEFEED. Its target is the stem of its name. With no tables listed, it is on all. */
  record CreateChangefeed(
      Stmt.Target table, List<Stmt.Target> on, String sink, List<Stmt.Setting> options)
      implements StreamStmt {}

  /** DROP CHANGE STREAM. */
  record Drop(Stmt.Target table, boolean ifExists) implements StreamStmt {}

  /** ALTER CHANGE STREAM PAUSE or RESUME. */
  record Pause(Stmt.Target table, boolean paused) implements StreamStmt {}

  /** ALTER CHANGE STREAM SET. */
  record SetOptions(Stmt.Target table, List<Stmt.Setting> options) implements StreamStmt {}

  /** ALTER CDC or ALTER CHANGE STREAM, with HOLD, or with RELEASE if there is no timestamp. */
  record KeepChanges(Stmt.Target table, Expr holder, @Nullable Expr after) implements StreamStmt {}

  /** CREATE CONSUMER GROUP. A group's name is as it was typed, with any double quotes. */
  record CreateGroup(Stmt.Target table, String group, boolean ifNotExists) implements StreamStmt {}

  /** DROP CONSUMER GROUP. */
  record DropGroup(Stmt.Target table, String group, boolean ifExists) implements StreamStmt {}

  /** ALTER CONSUMER GROUP SEEK, to just after an lsn or else to a word or an instant. */
  record Seek(Stmt.Target table, String group, Expr to, boolean afterLsn) implements StreamStmt {}

  /** CREATE MATERIALIZED VIEW STREAMING, with its query also as text. */
  record CreateView(Stmt.Target table, boolean ifNotExists, Stmt.Select query, String sql)
      implements StreamStmt {}

  /** DROP MATERIALIZED VIEW. */
  record DropView(Stmt.Target table, boolean ifExists) implements StreamStmt {}
}
