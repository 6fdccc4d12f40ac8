package dev.braid.engine.session;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random conditions and orders give the same rows when the planner can use them as when they are
 * wrapped in a function, which hides them from it.
 */
class SeekTest extends SqlFixture {
  private static final List<String> NUMBERS = List.of("-1", "0", "1", "2", "3");
  private static final List<String> ODD_NUMBERS =
      List.of("0.5", "-0.5", "1e0", "-0e0", "99999999999", "NULL");
  private static final List<String> TEXTS = List.of("'a'", "'ab'", "'a b'", "'b'", "'c'");
  private static final List<String> ODD_TEXTS = List.of("'aa'", "'abcdef'", "'a '", "'é'", "NULL");

  private final Random random = new Random(1);

  /** Something to compare: its text, values that rows have, and values that they lack. */
  private record Term(String sql, List<String> usual, List<String> odd) {}

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INTEGER      | VARCHAR    | a, b           | 0
          UNSIGNED_INT | VARCHAR(3) | b, a DESC      | 0
          DECIMAL(4,1) | CHAR(3)    | a DESC, b DESC | 3
          DOUBLE       | VARCHAR    | b DESC, a      | 3
          FLOAT        | CHAR(3)    | a, b           | 0
          """)
  void aTableGivesTheSameRowsWithSeeksAsWithout(String number, String text, String key, int salt)
      throws SQLException {
    run(
        "CREATE TABLE t (a %s, b %s, v INTEGER, PRIMARY KEY (%s)) SALT_BUCKETS = %d"
            .formatted(number, text, key, salt));
    for (String a : NUMBERS.subList(number.startsWith("UNSIGNED") ? 1 : 0, NUMBERS.size())) {
      for (String b :
          Iterables.concat(
              TEXTS, text.startsWith("VARCHAR") ? List.of("NULL") : List.<String>of())) {
        run("UPSERT INTO t VALUES (%s, %s, %s)".formatted(a, b, pick(NUMBERS)));
      }
    }
    List<Term> terms =
        List.of(
            new Term("a", NUMBERS, ODD_NUMBERS),
            new Term("b", TEXTS, ODD_TEXTS),
            new Term("v", NUMBERS, ODD_NUMBERS));
    compare("a, b FROM t", terms, List.of("a", "b"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"ASC", "DESC"})
  void aLogGivesTheSameEventsWithSeeksAsWithout(String direction) throws SQLException {
    run(
        "CREATE TABLE t (k INTEGER PRIMARY KEY " + direction + ", v INTEGER) SPLIT ON (2)",
        "CREATE CDC c ON t");
    for (int commit = 0; commit < 20; commit++) {
      run(
          "UPSERT INTO t VALUES (%s, 0), (%s, 0), (%s, 0)"
              .formatted(pick(NUMBERS), pick(NUMBERS), pick(NUMBERS)));
      if (commit == 10) {
        run("ALTER TABLE t SPLIT AT (1)");
      } else if (random.nextInt(3) == 0) {
        tick();
      }
    }
    List<Term> terms =
        List.of(
            term(
                "PHOENIX_ROW_TIMESTAMP()",
                "TIMESTAMP '%s'",
                List.of("TIMESTAMP '2030-01-02 03:04:06.6785'", "DATE '1900-01-01'", "NULL")),
            term("k", "%s", ODD_NUMBERS),
            term("COMMIT_TIMESTAMP()", "%s", List.of("0", "-5", "9223372036854775807", "1e30")),
            term("LSN()", "%s", List.of("0", "7.5", "9223372036854775807")),
            term("PARTITION_ID()", "'%s'", List.of("'nope'", "NULL")));
    compare("LSN() FROM c", terms, List.of("LSN()"));
  }

  private Term term(String sql, String literal, List<String> odd) throws SQLException {
    return new Term(
        sql,
        Stream.of(rows("SELECT DISTINCT " + sql + " FROM c").split(";"))
            .map(literal::formatted)
            .toList(),
        odd);
  }

  private void compare(String select, List<Term> terms, List<String> unique) throws SQLException {
    int seeks = 0;
    int streams = 0;
    for (int round = 0; round < 300; round++) {
      String where = condition(terms, 2);
      List<String> keys = new ArrayList<>();
      for (int i = random.nextInt(4); i > 0; i--) {
        keys.add(pick(terms).sql());
      }
      keys.addAll(unique);
      StringJoiner plain = new StringJoiner(", ");
      StringJoiner hidden = new StringJoiner(", ");
      for (String key : keys) {
        String way = pick(List.of("", "", "", " DESC", " DESC", " NULLS LAST"));
        plain.add(key + way);
        hidden.add("COALESCE(" + key + ")" + way);
      }
      String query = "SELECT " + select + " WHERE " + where + " ORDER BY " + plain;
      assertThat(rows(query))
          .as(query)
          .isEqualTo(
              rows("SELECT " + select + " WHERE COALESCE(" + where + ") ORDER BY " + hidden));
      String plan = plan(query);
      seeks += plan.startsWith("FULL") ? 0 : 1;
      streams += plan.contains("SORT") ? 0 : 1;
    }
    assertThat(seeks).isGreaterThan(60);
    assertThat(streams).isGreaterThan(30);
  }

  private String condition(List<Term> terms, int depth) {
    Term one = pick(terms);
    Term other = pick(terms);
    String operator = pick(List.of("=", "=", "<", "<=", ">", ">=", "<>"));
    return switch (random.nextInt(depth == 0 ? 7 : 12)) {
      case 0, 1 -> one.sql() + " " + operator + " " + value(one);
      case 2 -> value(one) + " " + operator + " " + one.sql();
      case 3 -> "%s IN (%s, %s, %s)".formatted(one.sql(), value(one), value(one), value(one));
      case 4 -> "%s BETWEEN %s AND %s".formatted(one.sql(), value(one), value(one));
      case 5 ->
          "(%s, %s) %s (%s, %s)"
              .formatted(one.sql(), other.sql(), operator, value(one), value(other));
      case 6 ->
          one.sql()
              + (one.usual().equals(TEXTS)
                  ? pick(List.of(" LIKE 'a%'", " LIKE 'a %'", " LIKE 'a_'", " IS NULL"))
                  : " IS NULL");
      case 7, 8 -> "(" + condition(terms, depth - 1) + " OR " + condition(terms, depth - 1) + ")";
      default -> condition(terms, depth - 1) + " AND " + condition(terms, depth - 1);
    };
  }

  private String value(Term term) {
    return pick(random.nextInt(4) == 0 ? term.odd() : term.usual());
  }

  private <T> T pick(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }
}
