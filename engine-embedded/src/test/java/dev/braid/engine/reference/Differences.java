package dev.braid.engine.reference;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.List;

/**
 * All that H2 must be told in other words, mostly because Phoenix, and so the engine, differs from
 * it.
 */
final class Differences {
  private Differences() {}

  /** Whole numbers are computed as BIGINT. */
  static Text whole(Text number) {
    return Text.differing("%s", "CAST(%s AS BIGINT)", number);
  }

  /** A quotient has 38 digits, where H2's has as many as its operands' types allow. */
  static Text quotient(Text left, Text right) {
    return Text.differing(
        "ROUND(%s / %s, 6)", "ROUND(CAST(%s AS NUMERIC(100, 50)) / %s, 6)", left, right);
  }

  /** A DECIMAL(p, 2) cuts the digits past its scale. */
  static Text stored(Text decimal) {
    return Text.differing("%s", "TRUNC(%s, 2)", decimal);
  }

  /** A sum of whole numbers is a BIGINT, where H2 widens it. */
  static Text sum(Text argument, boolean whole) {
    return Text.differing("SUM(%s)", whole ? "CAST(SUM(%s) AS BIGINT)" : "SUM(%s)", argument);
  }

  /** An average is cut after four places. */
  static Text average(Text argument) {
    return Text.differing(
        "AVG(%s)",
        "TRUNC(CAST(SUM(%1$s) AS NUMERIC(100, 50)) / NULLIF(COUNT(%1$s), 0), 4)", argument);
  }

  /** The empty string is NULL. */
  static Text text(Text computed) {
    return Text.differing("%s", "NULLIF(%s, '')", computed);
  }

  /** So a NULL adds nothing to a text. */
  static Text joined(Text left, Text right) {
    return text(Text.differing("(%s || %s)", "CONCAT(%s, %s)", left, right));
  }

  /** NULL sorts first, also under DESC. */
  static Text descending(Text key) {
    return Text.differing("%s DESC", "%s DESC NULLS FIRST", key);
  }

  /** H2 leaves the standard here: a NULL in a listed row makes every miss unknown. */
  static Text rowIn(List<Text> row, String not, List<List<Text>> rows) {
    Text spelt = Text.join(" OR ", Lists.transform(rows, other -> allEqual(row, other)));
    Text listed = Text.list(Lists.transform(rows, other -> Text.of("(%s)", Text.list(other))));
    return Text.differing(
        "(%1$s) %2$sIN (%3$s)", "(%2$s(%4$s))", Text.list(row), not, listed, spelt);
  }

  /** H2 makes a list of several of these, and then fails on a value that its type cannot hold. */
  static Text rowEquals(List<Text> row, List<Text> other) {
    return Text.differing(
        "(%s) = (%s)", "(%3$s)", Text.list(row), Text.list(other), allEqual(row, other));
  }

  private static Text allEqual(List<Text> row, List<Text> other) {
    return Text.join(
        " AND ",
        Streams.zip(row.stream(), other.stream(), (a, b) -> Text.of("%s = %s", a, b)).toList());
  }

  /** H2 computes the outputs of a group that HAVING then leaves out, and can fail on them. */
  static Text ofKeptGroup(Text output, Text having) {
    return Text.differing("%s", "CASE WHEN %2$s THEN %1$s END", output, having);
  }

  /** H2 is kept from seeking, which fails on a bound that the column cannot hold. */
  static Text where(Text condition) {
    return Text.differing(" WHERE %s", " WHERE CASE WHEN %s THEN TRUE ELSE FALSE END", condition);
  }

  /** A key column may be NULL, and H2 has no use for the key's order. */
  static Text key(Text ordered, Text names) {
    return new Text(
        "CONSTRAINT pk PRIMARY KEY (" + ordered.braid() + ")",
        "UNIQUE NULLS NOT DISTINCT (" + names.h2() + ")");
  }

  static Text upsert(Text columns, Text key, Text values) {
    return Text.differing(
        "UPSERT INTO t (%1$s) VALUES %3$s",
        "MERGE INTO t (%s) KEY (%s) VALUES %s", columns, key, values);
  }

  /** A DELETE that only lists whole keys counts them, whether their rows exist or not. */
  static boolean countsKeys(String statement, String plan) {
    return statement.startsWith("DELETE") && plan.contains("POINT LOOKUP");
  }

  /** Phoenix has SQLSTATEs of its own for a value that does not fit, and for a missing one. */
  static String kindOf(String sqlState) {
    return switch (sqlState) {
      case "22000", "22001", "22003", "22004", "22005", "22018" -> "does not fit";
      case "23018", "23502" -> "is missing";
      default -> sqlState;
    };
  }
}
