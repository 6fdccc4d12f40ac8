package dev.braid.delivery.binlog.event;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableSchema;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The statements, in MySQL's dialect, that take a table from one version to the next. */
final class Ddl {
  private static final int MAX_NAME_LENGTH = 64;
  private static final int MAX_KEY_BYTES = 3072;

  /** No number or instant takes more of a key. */
  private static final int FIXED_PART_BYTES = 20;

  /**
   * Keys differ if their bytes do, trailing spaces included. MySQL and MariaDB each read their own
   * comment.
   */
  private static final String COLLATION =
      " DEFAULT CHARSET=utf8mb4 /*!80017 COLLATE=utf8mb4_0900_bin */ /*M!100202 COLLATE=utf8mb4_nopad_bin */";

  private Ddl() {}

  static String createDatabase(MysqlTable table) {
    return "CREATE DATABASE IF NOT EXISTS " + quote(table.database);
  }

  static String create(MysqlTable table) {
    StringJoiner parts =
        new StringJoiner(", ", "CREATE TABLE " + name(table) + " (", ")" + COLLATION);
    table.schema.columns().forEach(column -> parts.add(definition(column)));
    return parts.add(primaryKey(table.schema.keyColumns())).toString();
  }

  /** A new column has no default, as each row that gets a value has a change of its own. */
  static String alter(MysqlTable from, MysqlTable to) {
    Set<Column> old = ImmutableSet.copyOf(from.schema.columns());
    Set<Column> now = ImmutableSet.copyOf(to.schema.columns());
    StringJoiner parts = new StringJoiner(", ", "ALTER TABLE " + name(to) + " ", "");
    Sets.difference(old, now).forEach(column -> parts.add("DROP COLUMN " + quote(column.label())));
    Sets.difference(now, old).forEach(column -> parts.add("ADD COLUMN " + definition(column)));
    return parts.toString();
  }

  static String drop(MysqlTable table) {
    return "DROP TABLE " + name(table);
  }

  /**
   * Checks that MySQL can have a table's names.
   *
   * @throws IllegalArgumentException with the name and the reason, if not
   */
  static void checkNames(TableSchema schema) {
    checkName(MysqlTable.databaseOf(schema.table()), "the schema of " + schema.table());
    checkName(schema.table().name(), "the table " + schema.table());
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Column column : schema.columns()) {
      String subject = "the column " + schema.table() + "." + column.label();
      checkName(column.label(), subject);
      checkArgument(
          taken.add(column.label()),
          "%s differs from another only in case, which MySQL does not tell apart",
          subject);
    }
  }

  private static void checkName(String name, String subject) {
    checkArgument(
        name.length() <= MAX_NAME_LENGTH,
        "the name of %s is longer than MySQL's %s characters",
        subject,
        MAX_NAME_LENGTH);
    checkArgument(
        !CharMatcher.anyOf(" \t\n\u000B\f\r").matches(name.charAt(name.length() - 1))
            && name.chars().noneMatch(c -> c == 0 || Character.isSurrogate((char) c)),
        "the name of %s ends in a space or has a character that MySQL does not allow in one",
        subject);
  }

  private static String definition(Column column) {
    return quote(column.label())
        + " "
        + MysqlType.of(column.type()).sql()
        + (column.isKey() ? " NOT NULL" : " NULL");
  }

  /** The parts of varying length share what the others leave of MySQL's longest key. */
  private static String primaryKey(List<Column> key) {
    int varying =
        (int)
            key.stream()
                .filter(column -> MysqlType.of(column.type()) instanceof MysqlType.Chars)
                .count();
    int share = (MAX_KEY_BYTES - FIXED_PART_BYTES * (key.size() - varying)) / Math.max(1, varying);
    return key.stream()
        .map(column -> quote(column.label()) + prefix(MysqlType.of(column.type()), share))
        .collect(Collectors.joining(", ", "PRIMARY KEY (", ")"));
  }

  private static String prefix(MysqlType type, int bytes) {
    if (!(type instanceof MysqlType.Chars chars)) {
      return "";
    }
    int most = chars.binary() ? bytes : bytes / MysqlType.Chars.CHARACTER_BYTES;
    return chars.isLong() || chars.length() > most ? "(" + most + ")" : "";
  }

  private static String name(MysqlTable table) {
    return quote(table.database) + "." + quote(table.name);
  }

  private static String quote(String name) {
    return "`" + name.replace("`", "``") + "`";
  }
}
