package dev.braid.engine.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExpressionTest extends SqlFixture {
  /** Each line is an expression, an arrow, and its value or the SQLSTATE that it fails with. */
  private void check(String table) throws SQLException {
    for (String line : table.lines().toList()) {
      String[] sides = line.split(" => ", 2);
      if (sides[1].startsWith("!")) {
        fails(sides[1].substring(1), "SELECT " + sides[0]);
      } else {
        assertThat(rows("SELECT " + sides[0])).as(sides[0]).isEqualTo(sides[1]);
      }
    }
  }

  @Test
  void logicHasThreeValues() throws SQLException {
    check(
        """
        NULL AND FALSE, NULL AND TRUE, NULL OR TRUE, NULL OR FALSE, NOT NULL => false,null,true,null,null
        NULL = NULL, 1 <> NULL, NULL IS NULL, 1 IS NOT NULL, '' IS NULL => null,null,true,true,true
        1 IN (1, NULL), 2 IN (1, NULL), 2 NOT IN (1, NULL), 2 NOT IN (1, 3), NULL IN (1) => true,null,null,true,null
        1 BETWEEN NULL AND 0, 1 BETWEEN NULL AND 2, 1 NOT BETWEEN 2 AND 3 => false,null,true
        (1, NULL) = (2, 2), (1, NULL) = (1, 2), (NULL, 1) <> (1, 2) => false,null,true
        (1, NULL) < (2, 0), (NULL, 1) < (1, 2), (1, 2) <= (1, 2) => true,null,true
        (1, NULL) IN ((1, 2)), (1, NULL) IN ((2, 2)), (1, 2) IN ((1, NULL), (1, 2)) => null,false,true
        2 = ANY(ARRAY[1, 2]), 3 > ALL(ARRAY[1, 2]), 3 > ALL(ARRAY[1, NULL]), 1 = ANY(ARRAY[]) => true,true,null,false
        CASE NULL WHEN NULL THEN 1 ELSE 2 END, CASE WHEN NULL THEN 1 END => 2,null
        TRUE OR FALSE AND FALSE, NOT 1 = 2 AND FALSE, 1 BETWEEN 0 AND 2 AND FALSE => true,false,false
        1 AND TRUE => !22005
        (1, 2) = (1, 2, 3) => !22005
        (1, 2) => !22005
        """);
  }

  @Test
  void arithmeticIsExactAndNeverWrapsAround() throws SQLException {
    check(
        """
        1 + 2 * 3 - 4, 10 - 2 - 3, 7 / 2, -7 / 2, -7 % 3, - (1 + 1), 2 * -3 => 3,5,3,-3,-1,-2,-6
        2147483647 + 1, -9223372036854775808, 9223372036854775808 => 2147483648,-9223372036854775808,9223372036854775808
        0.1 + 0.2, 7 / 2.0, 1.50 * 2, 1 + 1e0, 1.5 + 1e0, -(0e0) => 0.3,3.5,3,2.0,2.5,0.0
        1 / 3.0 => 0.33333333333333333333333333333333333333
        1 + NULL, NULL / 0 => null,null
        9223372036854775807 + 1 => !22003
        -9223372036854775808 / -1 => !22003
        -(-9223372036854775808) => !22003
        1 / 0 => !22012
        1.5 % 0 => !22012
        CASE WHEN 0 = 0 THEN 0 ELSE 1 / 0 END, COALESCE(1, 1 / 0) => 0,1
        'a' + 1 => !22005
        """);
  }

  @Test
  void numbersOfDifferentTypesCompareByValue() throws SQLException {
    check(
        """
        1 = 1.0, 1 = 1e0, 0.1 = 1e-1, CAST(0.1 AS FLOAT) = 0.1, -0e0 = 0e0 => true,true,true,true,true
        9007199254740993 > 9007199254740992e0, 1 < 1.0000000000000000000000001 => true,true
        CASE WHEN TRUE THEN 1 ELSE 2.5 END, COALESCE(NULL, 1, 2e0), ARRAY[1, 2.5] => 1,1.0,[1, 2.5]
        1 = '1' => !22005
        """);
  }

  @Test
  void castsConvertOrFail() throws SQLException {
    check(
        """
        CAST(1.5 AS INTEGER), CAST(-1.5 AS INTEGER), CAST(' 12 ' AS BIGINT), CAST(12.349 AS DECIMAL(10,2)) => 2,-2,12,12.34
        CAST(1.50 AS VARCHAR), CAST('TRUE' AS BOOLEAN), CAST(NULL AS DATE), CAST('a' AS VARBINARY) => 1.5,true,null,0x61
        CAST(1500 AS DATE), CAST(DATE '1970-01-02' AS BIGINT) => 1970-01-01T00:00:01.500Z,86400000
        CAST(ARRAY['1', '2'] AS INTEGER ARRAY) => [1, 2]
        CAST(300 AS TINYINT) => !22005
        CAST(-1 AS UNSIGNED_INT) => !22005
        CAST('abc' AS VARCHAR(2)) => !22003
        CAST('x' AS INTEGER) => !22000
        CAST('1e999999999' AS INTEGER) => !22000
        CAST(TRUE AS DATE) => !22005
        """);
  }

  @Test
  void textIsMatchedAndCutByCodePoint() throws SQLException {
    check(
        """
        'abc' LIKE 'a%', 'abc' LIKE 'a_', 'abcbd' LIKE '%b_', '😀' LIKE '_', 'ABC' ILIKE 'a%c' => true,false,true,true,true
        'a%' LIKE 'a\\%', 'ab' LIKE 'a\\%', 'a_' LIKE 'a!_' ESCAPE '!', 'a' NOT LIKE NULL => true,false,true,null
        'a' || NULL || 1 || 'b', NULL || NULL, 'it''s', LENGTH('a\\tb\\\\') => a1b,null,it's,4
        SUBSTR('a😀c', 2, 1), SUBSTR('abc', -2), SUBSTR('abc', 0, 2), SUBSTR('abc', 9) => 😀,bc,ab,null
        LPAD('abc', 2), LPAD('a', 4, 'xy'), INSTR('😀b', 'b'), '😀' > '￿' => ab,xyxa,2,true
        LPAD('a', 2000000000) => !54000
        REGEXP_LIKE('a', '(') => !22000
        REGEXP_LIKE(LPAD('b', 60, 'a'), '(.*a){30}') => !54000
        UPPER(1) => !22005
        """);
  }

  @Test
  void instantsAreInUtcAndCountDays() throws SQLException {
    check(
        """
        NOW(), CURRENT_DATE => 2030-01-02T03:04:05.678Z,2030-01-02T03:04:05.678Z
        DATE '2024-02-28' + 1.5, DATE '2024-03-01' - DATE '2024-02-28' => 2024-02-29T12:00:00Z,2
        DATE '2024-03-01' > '2024-02-29 23:59:59', TIME '01:02:03' => true,1970-01-01T01:02:03Z
        TO_DATE('2024-03', 'yyyy-MM'), TO_DATE('05.03.2024 01', 'dd.MM.yyyy HH', 'GMT+1') => 2024-03-01T00:00:00Z,2024-03-05T00:00:00Z
        FLOOR(TIMESTAMP '1969-12-31 23:59:59', 'DAY'), CEIL(DATE '2024-01-02', 'MONTH') => 1969-12-31T00:00:00Z,2024-02-01T00:00:00Z
        TRUNC(DATE '2024-03-07', 'WEEK'), ROUND(DATE '2024-03-07 12:00:00', 'day') => 2024-03-04T00:00:00Z,2024-03-08T00:00:00Z
        TO_DATE('2024-02-30') => !22005
        TO_DATE('2024-02-30', 'yyyy-MM-dd') => !22000
        NOW() > 0 => !22005
        """);
  }

  @Test
  void aParameterHasTheTypeOfItsValue() throws SQLException {
    assertThat(rows("SELECT ? + 1, ? || 'b', ? IS NULL, ?[2]", 1.5, "a", null, List.of(1, 2L)))
        .isEqualTo("2.5,ab,true,2");
    assertThat(rows("SELECT :2, :1, :2", 1, 2)).isEqualTo("2,1,2");
    fails("07001", "SELECT ?");
    fails("22005", "SELECT ?", new Object());
  }
}
