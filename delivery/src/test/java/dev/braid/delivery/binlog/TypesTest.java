package dev.braid.delivery.binlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.google.common.collect.ImmutableMap;
import dev.braid.core.BraidException;
import dev.braid.core.type.SqlType;
import dev.braid.reactor.TestDatabase;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypesTest extends BinlogFixture {
  private static final Instant NANOS = Instant.parse("2024-02-29T23:59:59.123456789Z");
  private static final Instant LAST = Instant.parse("9999-12-31T23:59:59.999Z");

  /** Each type, with some values for it. */
  private static final Map<String, List<Object>> VALUES =
      ImmutableMap.<String, List<Object>>builder()
          .put("BOOLEAN", List.of(true, false))
          .put("TINYINT", List.of(-128, 127))
          .put("SMALLINT", List.of(-32768, 32767))
          .put("INTEGER", List.of(Integer.MIN_VALUE, Integer.MAX_VALUE))
          .put("BIGINT", List.of(Long.MIN_VALUE, Long.MAX_VALUE))
          .put("UNSIGNED_TINYINT", List.of(0, 127))
          .put("UNSIGNED_SMALLINT", List.of(0, 32767))
          .put("UNSIGNED_INT", List.of(0, Integer.MAX_VALUE))
          .put("UNSIGNED_LONG", List.of(0, Long.MAX_VALUE))
          .put("FLOAT", List.of(0.1f, -Float.MAX_VALUE, Float.MIN_VALUE))
          .put("DOUBLE", List.of(0.1 + 0.2, Double.MIN_VALUE, -0.0))
          .put("UNSIGNED_FLOAT", List.of(Float.MAX_VALUE))
          .put("UNSIGNED_DOUBLE", List.of(Double.MAX_VALUE))
          .put("DECIMAL", decimals("1e399", "-1.2345678901234567890123456789012345678e-390", "0"))
          .put("DECIMAL(38)", decimals("9".repeat(38), "-" + "9".repeat(38), "0"))
          .put("DECIMAL(38,38)", decimals("0." + "9".repeat(38), "0"))
          .put("DECIMAL(38,30)", decimals("-12345678.000000000100000000020000000003", "0"))
          .put("DECIMAL(12,2)", decimals("-0.01", "1234567890.99", "0"))
          .put("CHAR(3)", List.of("a", "abc"))
          .put("VARCHAR(63)", List.of("€".repeat(63), "it's `x` \\ \0 😀 "))
          .put("VARCHAR(255)", List.of("€".repeat(255), "a"))
          .put("VARCHAR", List.of("é".repeat(70_000), " "))
          .put("JSON", List.of("{\"a\": [0.12345678901234567891, \"é\"]}"))
          .put("BINARY(4)", List.of(new byte[] {0, -1}))
          .put("VARBINARY", List.of(new byte[] {-128, 0}, new byte[70_000]))
          .put("VARBINARY_ENCODED", List.of(new byte[] {0, 0, 1}))
          .put("DATE", List.of(NANOS, LAST, Instant.parse("1600-01-01T00:00:00.001Z")))
          .put("TIME", List.of(NANOS, Instant.ofEpochMilli(-1)))
          .put(
              "TIMESTAMP",
              List.of(
                  NANOS,
                  Instant.ofEpochMilli(Long.MAX_VALUE),
                  Instant.parse("-0044-03-15T12:00:00Z")))
          .put("UNSIGNED_DATE", List.of(Instant.EPOCH, LAST))
          .put("UNSIGNED_TIME", List.of(NANOS))
          .put("UNSIGNED_TIMESTAMP", List.of(NANOS, Instant.EPOCH))
          .put("BIGINT ARRAY", List.of(List.of(Long.MAX_VALUE, -1L)))
          .put("VARCHAR ARRAY", List.of(Arrays.asList("a\"b", null, "é")))
          .buildOrThrow();

  private static List<Object> decimals(String... texts) {
    return Stream.of(texts).<Object>map(BigDecimal::new).toList();
  }

  private void writeEveryType() throws SQLException {
    List<String> types = List.copyOf(VALUES.keySet());
    db.run(
        IntStream.range(0, types.size())
            .mapToObj(i -> "c" + i + " " + types.get(i))
            .collect(
                Collectors.joining(", ", "CREATE TABLE every (id INTEGER PRIMARY KEY, ", ")")));
    // Each row is written twice, so that each value is in a before image too.
    for (int round = 0; round < 8; round++) {
      int variant = (round + round / 4) % 4;
      Stream<Object> cells =
          VALUES.values().stream()
              .map(values -> variant < values.size() ? values.get(variant) : null);
      insert("every", Stream.concat(Stream.of(round % 4), cells).toArray());
    }
    db.run("UPSERT INTO every (id) VALUES (8), (9)", "DELETE FROM every WHERE id = 9");
  }

  @Test
  void aCopyHasEveryValueOfEveryTypeExactly() throws Exception {
    writeEveryType();

    drain().assertEquals(db.dataSource());

    assertThat(VALUES.keySet())
        .containsAll(
            Stream.of(SqlType.values())
                .map(SqlType::name)
                .filter(name -> !Set.of("CHAR", "BINARY").contains(name))
                .toList());
  }

  @Test
  void mariadbBinlogVerifiesTheFilesAndReadsNamesKeysAndValues() throws Exception {
    writeEveryType();
    db.run(
        "CREATE TABLE \"größe\" (\"schlüssel\" VARCHAR(9) NOT NULL, n UNSIGNED_INT NOT NULL CONSTRAINT pk PRIMARY KEY (n, \"schlüssel\"))",
        "UPSERT INTO \"größe\" VALUES ('ü', 1)");
    drain(stream, Binlog.in(directory).fileSize(4096));

    assertThat(Copy.files(directory)).hasSizeGreaterThan(3);
    assertThat(Mariadb.decode(directory))
        .doesNotContain("ERROR", "WARNING", "Unknown")
        .contains(
            "=-9223372036854775808",
            "=-" + "9".repeat(38),
            "=-12345678.000000000100000000020000000003",
            "='9999-12-31 23:59:59.999'",
            "='2024-02-29 23:59:59.123456789'")
        .contains(
            "CREATE TABLE `braid`.`größe`",
            "`schlüssel` VARCHAR(9) NOT NULL CHARSET utf8mb4 COLLATE utf8mb4_bin",
            "`N` INT UNSIGNED NOT NULL",
            "Primary Key(N, schlüssel)");
  }

  @Test
  void aTableMapTellsWhichNumbersAreUnsignedAndWhichColumnsMayBeNull() throws Exception {
    db.run(
        "CREATE TABLE t (a VARCHAR, b UNSIGNED_INT, c DECIMAL(5,1), id UNSIGNED_LONG PRIMARY KEY, d INTEGER)",
        "UPSERT INTO t (id) VALUES (1)");
    drain();

    TableMapEventData map =
        Copy.events(directory).stream()
            .filter(event -> event.getData() instanceof TableMapEventData)
            .findFirst()
            .orElseThrow()
            .getData();

    assertThat(map.getEventMetadata().getSignedness().stream()).containsExactly(1, 3);
    assertThat(map.getColumnNullability().stream()).containsExactly(0, 1, 2, 4);
    assertThat(map.getEventMetadata().getSimplePrimaryKeys()).containsExactly(3);
  }

  @Test
  void decimalsOfEveryShapeKeepTheirDigits() throws Exception {
    Random random = new Random(8);
    List<int[]> shapes =
        IntStream.rangeClosed(1, 38)
            .boxed()
            .flatMap(
                precision ->
                    IntStream.rangeClosed(0, precision)
                        .mapToObj(scale -> new int[] {precision, scale}))
            .toList();
    db.run(
        shapes.stream()
            .map(
                shape ->
                    "d" + shape[0] + "_" + shape[1] + " DECIMAL(" + shape[0] + "," + shape[1] + ")")
            .collect(Collectors.joining(", ", "CREATE TABLE d (id INTEGER PRIMARY KEY, ", ")")));
    for (int id = 0; id < 6; id++) {
      Stream<BigDecimal> numbers =
          shapes.stream()
              .map(
                  shape ->
                      new BigDecimal(
                          new BigInteger(130, random)
                              .mod(BigInteger.TEN.pow(1 + random.nextInt(shape[0]))),
                          shape[1]))
              .map(number -> random.nextBoolean() ? number : number.negate());
      insert("d", Stream.concat(Stream.of(id), numbers).toArray());
    }

    drain().assertEquals(db.dataSource());
  }

  @Test
  void aNullPartOfAKeyIsEmptyAndAnArrayHasTheJsonOfEvents() throws Exception {
    db.run(
        "CREATE TABLE t (a VARCHAR, b VARCHAR, c TIMESTAMP ARRAY CONSTRAINT pk PRIMARY KEY (a, b))");
    insert("t", null, "b", List.of(NANOS));

    assertThat(drain().rows("braid.T"))
        .containsExactly(Map.of("A", "", "B", "b", "C", "[\"" + NANOS + "\"]"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '#',
      textBlock =
          """
      t (id INTEGER PRIMARY KEY, due DATE)                                | 1, CAST(999999999999999 AS DATE) | T.DUE has an instant outside the years
      t (a DECIMAL(5,1), b VARCHAR CONSTRAINT pk PRIMARY KEY (a, b))      | NULL, 'b' | T.A has NULL in a key
      t (id INTEGER PRIMARY KEY, "id" INTEGER)                            | 1, 1      | T.id differs from another only in case
      t (id INTEGER PRIMARY KEY, "a " INTEGER)                            | 1, 1      | ends in a space
      "braid".orders (id INTEGER PRIMARY KEY)                             | 1         | would have one name
      a1234567890123456789012345678901234567890123456789012345678901234 (id INTEGER PRIMARY KEY) | 1 | longer than MySQL's 64
      """)
  void whatMysqlCannotHoldHaltsByNameAfterTheLastWholeTransaction(
      String table, String values, String message) throws Exception {
    db.write(1);
    db.run("CREATE TABLE " + table);
    db.transaction(
        TestDatabase.upsert(2, 1),
        "UPSERT INTO " + table.substring(0, table.indexOf(' ')) + " VALUES (" + values + ")");

    assertThatThrownBy(this::drain)
        .isInstanceOf(BraidException.class)
        .hasMessageContaining(message);
    assertThatThrownBy(this::drain).hasMessageContaining(message);
    assertThat(Copy.of(directory).rows("braid.ORDERS")).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"FLOAT, NaN", "DOUBLE, NaN", "DOUBLE, -Infinity"})
  void aNumberThatIsNotFiniteHaltsUnlessNullIsAskedFor(String type, double value) throws Exception {
    db.run("CREATE TABLE t (id INTEGER PRIMARY KEY, x " + type + ")");
    insert("t", 1, value);

    assertThatThrownBy(this::drain).hasMessageContaining("T.X has NaN or an infinity");
    drain(stream, Binlog.in(directory).unfitValuesAsNull());
    assertThat(Copy.of(directory).rows("braid.T")).containsExactly(Map.of("ID", "1"));
  }

  @Test
  void thePageGivesEachTypeAsItIsWritten() throws Exception {
    List<String[]> rows =
        Pattern.compile("(?m)^\\| `([^`]+)`[^|]*\\| `([^`]+)`")
            .matcher(Files.readString(Path.of("../docs/binlog.md")).split("\n## ", -1)[2])
            .results()
            .map(row -> new String[] {row.group(1), row.group(2)})
            .toList();
    db.run(
        IntStream.range(0, rows.size())
            .mapToObj(i -> "c" + i + " " + rows.get(i)[0])
            .collect(Collectors.joining(", ", "CREATE TABLE t (id INTEGER PRIMARY KEY, ", ")")));

    assertThat(rows).hasSizeGreaterThan(10);
    assertThat(drain().log.get(1))
        .contains(
            IntStream.range(0, rows.size())
                .mapToObj(i -> "`C" + i + "` " + rows.get(i)[1] + " NULL")
                .toList());
  }
}
