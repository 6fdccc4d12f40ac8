package dev.braid.engine.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.braid.engine.syntax.SyntaxLimits;
import java.io.Reader;
import java.io.StringReader;
import java.sql.SQLException;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SyntaxTest extends SqlFixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          42P00 | SELEC 1                                           | Did you mean SELECT? (line 1, column 1)
          42P00 | UPSERT INTO t VALUES (1 2)                        | a number is not expected here. Expected ). (line 1, column 25)
          42P00 | UPSERT INTO t VALUES (1, order)                   | put it in double quotes. (line 1, column 26)
          42P00 | SELECT a FORM t                                   | Did you mean FROM? (line 1, column 15)
          42P00 | SELECT a FROM                                     | ends too early
          42P00 | SELECT 'a                                         | never closed
          42P00 | SELECT 1 /* a                                     | never closed
          42P00 | SELECT 1; SELECT 2                                | one at a time
          42P00 | -- nothing                                        | no statement
          42P00 | CREATE TABLE order (k INTEGER PRIMARY KEY)        | double quotes
          42P00 | CREATE CDC s.c ON s.t                             | Expected ON. (line 1, column 13)
          42P00 | CREATE CDC c ON t INCLUDE (PRE, PSOT)             | Did you mean POST?
          42P00 | SELECT X'0'                                       | hex digits
          0A000 | SELECT * FROM a LEFT JOIN b ON a.k = b.k          | Joins are not supported
          0A000 | SELECT * FROM a, b                                | Joins are not supported
          0A000 | SELECT * FROM a WHERE k IN (SELECT k FROM b)      | Subqueries are not supported
          0A000 | SELECT * FROM a WHERE EXISTS (SELECT k FROM b)    | Subqueries are not supported
          0A000 | SELECT * FROM (SELECT k FROM b)                   | Subqueries are not supported
          0A000 | SELECT 1 UNION ALL SELECT 2                       | UNION is not supported
          0A000 | create unique index i ON t (v)                    | indexes are not supported
          0A000 | CREATE MATERIALIZED VIEW v STREAMING AS SELECT 1  | aggregates no stream
          0A000 | DROP CHANGEFEED f                                 | write CHANGE STREAM
          0A000 | COMMIT                                            | not supported
          """)
  void aStatementThatDoesNotParseSaysWhy(String sqlState, String sql, String cause) {
    fails(sqlState, sql).hasMessageContaining(cause);
  }

  @Test
  void mostKeywordsAreFreeAsNames() throws SQLException {
    run(
        "\uFEFFcreate table größe (key text primary key, value int, first int, \"a\"\"b\" int); -- done",
        "insert into GRÖßE values ('k', 1, 2, 3)");
    assertThat(rows("select key, value, first last, \"a\"\"b\" from größe // all"))
        .isEqualTo("k,1,2,3");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "(|)",
        "NOT|",
        "ABS(|)",
        "- |",
        "CASE WHEN TRUE THEN| END",
        "ARRAY[|]",
        "|[1]",
        "1 + (|)",
        "TRUE OR TRUE AND 1 = 1 + 1 * (|)"
      })
  void deepNestingIsRefused(String open, String close) {
    int depth = 20_000;
    fails(
            "54001",
            "SELECT "
                + (open == null ? "" : (open + " ").repeat(depth))
                + "x"
                + (close == null ? "" : (" " + close).repeat(depth)))
        .hasMessageContaining("nesting limit of 200");
  }

  @Test
  void nestingUpToTheLimitWorks() throws SQLException {
    int depth = SyntaxLimits.NESTING;
    assertThat(rows("SELECT " + "ABS(".repeat(depth) + "1" + ")".repeat(depth))).isEqualTo("1");
    fails("54001", "SELECT " + "ABS(".repeat(depth + 1) + "1" + ")".repeat(depth + 1));
  }

  @Test
  void longFlatListsWork() throws SQLException {
    run("CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER)");
    assertThat(count("INSERT INTO t VALUES " + list("(%d, 1)", ", "))).isEqualTo(10_000);
    assertThat(rows("SELECT COUNT(*) FROM t WHERE k IN (" + list("%d", ", ") + ")"))
        .isEqualTo("10000");
    assertThat(rows("SELECT COUNT(*) FROM t WHERE k < 5 AND (" + list("k = %d", " OR ") + ")"))
        .isEqualTo("5");
    assertThat(rows("SELECT COUNT(*) FROM t WHERE " + list("k >= %d", " AND "))).isEqualTo("1");
    assertThat(rows("SELECT " + list("v", " + ") + " FROM t WHERE k = 0")).isEqualTo("10000");
    assertThat(
            rows("SELECT CASE k " + list("WHEN %d THEN %<d", " ") + " END FROM t WHERE k = 9999"))
        .isEqualTo("9999");
  }

  private static String list(String item, String separator) {
    return IntStream.range(0, 10_000)
        .mapToObj(i -> String.format(Locale.ROOT, item, i))
        .collect(Collectors.joining(separator));
  }

  @Test
  void anOverlongStatementIsRefused() {
    fails("54001", "SELECT '" + "x".repeat(SyntaxLimits.CHARACTERS) + "'");
    fails("54001", "SELECT 1" + ",1".repeat(SyntaxLimits.TOKENS / 2));
    fails("54001", "SELECT " + "9".repeat(SyntaxLimits.WORD + 1));
  }

  @Test
  void aScriptAsPeopleSaveItIsCutAtItsSemicolons() throws Exception {
    Script script =
        new Script(
            new StringReader(
                "\uFEFF-- a; b\r\nSELECT ';😀', \"a;\" /* ; */\r\n  , 'it''s\\';';;\r\n\r\n/* x */ SELECT /*+ H */ 2 -- end"));
    assertThat(script.next())
        .isEqualTo(new Script.Entry("SELECT ';😀', \"a;\" /* ; */\r\n  , 'it''s\\';'", 2));
    assertThat(script.next()).isEqualTo(new Script.Entry("SELECT /*+ H */ 2", 5));
    assertThat(script.next()).isNull();
    assertThat(script.next()).isNull();
    assertThat(new Script(new StringReader("SELECT 'a; b")).next())
        .isEqualTo(new Script.Entry("SELECT 'a; b", 1));
  }

  @Test
  void aScriptHasNoLengthLimitButItsStatementsDo() throws Exception {
    String statement = "SELECT '" + "x".repeat(1 << 16) + "'";
    Script script = new Script(endless(statement + ";"));
    for (int i = 0; i < 300; i++) {
      assertThat(script.next()).isEqualTo(new Script.Entry(statement, 1));
    }
    assertThatThrownBy(new Script(endless(statement))::next).hasMessageContaining("over the limit");
  }

  private static Reader endless(String text) {
    return new Reader() {
      private int position;

      @Override
      public int read(char[] buffer, int offset, int length) {
        int count = Math.min(length, text.length() - position);
        text.getChars(position, position + count, buffer, offset);
        position = (position + count) % text.length();
        return count;
      }

      @Override
      public void close() {}
    };
  }
}
