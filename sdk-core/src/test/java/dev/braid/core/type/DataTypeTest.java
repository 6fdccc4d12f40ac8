package dev.braid.core.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableMap;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.bytes.JsonBuffer;
import dev.braid.core.schema.Cells;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;
import net.jqwik.api.Tuple.Tuple3;
import org.junit.jupiter.api.Test;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.json.JsonMapper;

class DataTypeTest {
  @Provide
  Arbitrary<Tuple3<DataType, Object, Object>> pairs() {
    Arbitrary<String> text =
        Arbitraries.of("a", "b", "\0", "\1", "'", ", ", "é", "\uFFFD", "😀", "null")
            .list()
            .ofMinSize(1)
            .ofMaxSize(80)
            .map(parts -> String.join("", parts));
    Arbitrary<byte[]> bytes =
        Arbitraries.of((byte) 0, (byte) 1, (byte) 2, (byte) -1)
            .array(byte[].class)
            .ofMinSize(1)
            .ofMaxSize(4);
    Arbitrary<Instant> instants = Arbitraries.longs().map(nanos -> Instant.EPOCH.plusNanos(nanos));
    Arbitrary<BigDecimal> decimals =
        Arbitraries.longs()
            .flatMap(
                digits ->
                    Arbitraries.integers()
                        .between(-15, 30)
                        .map(scale -> BigDecimal.valueOf(digits, scale)));
    Map<String, Arbitrary<?>> values =
        new TreeMap<>(
            ImmutableMap.<String, Arbitrary<?>>builder()
                .put("BOOLEAN", Arbitraries.of(true, false))
                .put("TINYINT", Arbitraries.bytes())
                .put("SMALLINT", Arbitraries.shorts())
                .put("INTEGER", Arbitraries.integers())
                .put("BIGINT", Arbitraries.longs())
                .put("UNSIGNED_LONG", Arbitraries.longs().greaterOrEqual(0))
                .put("FLOAT", Arbitraries.integers().map(Float::intBitsToFloat))
                .put("DOUBLE", Arbitraries.longs().map(Double::longBitsToDouble))
                .put("DECIMAL", decimals)
                .put("DECIMAL(38,3)", decimals)
                .put("VARCHAR", text)
                .put("CHAR(4)", Arbitraries.strings().alpha().ofMinLength(1).ofMaxLength(4))
                .put("VARBINARY", bytes)
                .put("BINARY(4)", bytes)
                .put("DATE", instants)
                .put("TIME", instants)
                .put("TIMESTAMP", instants)
                .put("VARCHAR ARRAY", text.injectNull(0.1).list().ofMinSize(1).ofMaxSize(3))
                .put("TIMESTAMP ARRAY", instants.list().ofMaxSize(2))
                .put("DECIMAL ARRAY", decimals.list().ofMaxSize(2))
                .buildOrThrow());
    return Arbitraries.of(values.keySet())
        .flatMap(
            name -> {
              DataType type = DataType.parse(name);
              return values
                  .get(name)
                  .map(type::coerce)
                  .tuple2()
                  .map(two -> Tuple.of(type, two.get1(), two.get2()));
            });
  }

  @Property(tries = 3_000, seed = "1")
  void aValueSurvivesItsCellAndItsImage(@ForAll("pairs") Tuple3<DataType, Object, Object> pair) {
    DataType type = pair.get1();
    ByteSink cell = new ByteSink(1);
    Cells.write(type, pair.get2(), cell);
    StringWriter image = new StringWriter();
    try (JsonGenerator out = JsonMapper.shared().createGenerator(image)) {
      type.writeImage(pair.get2(), out);
    }

    assertThat(Cells.read(type, new ByteCursor(cell.toArray(), 0))).isEqualTo(pair.get2());
    try (JsonParser in = JsonMapper.shared().createParser(image.toString())) {
      in.nextToken();
      assertThat(type.parseImage(in.getString(), ImageDialect.PLAIN)).isEqualTo(pair.get2());
    }
  }

  @Property(tries = 3_000, seed = "5")
  void aValueSurvivesItsJson(@ForAll("pairs") Tuple3<DataType, Object, Object> pair) {
    assertThat(throughJson(pair.get1(), pair.get2())).isEqualTo(pair.get2());
  }

  @Test
  void anyCharacterSurvivesJsonAtAnyPlaceInAText() {
    for (char odd = 0; odd < 300; odd++) {
      for (int place = 0; place < 19; place++) {
        String text = "a".repeat(place) + odd + "z".repeat(18 - place);
        assertThat(throughJson(DataType.parse("VARCHAR"), text)).isEqualTo(text);
      }
    }
  }

  private static Object throughJson(DataType type, Object value) {
    ByteSink cell = new ByteSink(1);
    Cells.write(type, value, cell);
    JsonBuffer json = new JsonBuffer();
    Cells.writeJson(type, new ByteCursor(cell.toArray(), 0), json);
    try (JsonParser in = JsonMapper.shared().createParser(json.take())) {
      in.nextToken();
      return type.readJson(in);
    }
  }

  @Property(tries = 3_000, seed = "2")
  void keysSortAsTheirValuesDoWhateverFollows(
      @ForAll("pairs") Tuple3<DataType, Object, Object> pair,
      @ForAll boolean descending,
      @ForAll byte after) {
    DataType type = pair.get1();
    int order = Integer.signum(type.compare(pair.get2(), pair.get3())) * (descending ? -1 : 1);
    ByteSink left = new ByteSink(1);
    ByteSink right = new ByteSink(1);
    type.writeKey(pair.get2(), descending, false, left);
    type.writeKey(pair.get3(), descending, false, right);
    left.put(after);
    right.put(order == 0 ? after : ~after);

    assertThat(Integer.signum(Arrays.compareUnsigned(left.toArray(), right.toArray())))
        .isEqualTo(order);
  }

  @Test
  void whatWouldBeAlteredIsRefused() {
    Map<String, Object> misfits =
        Map.of(
            "INTEGER",
            1L << 31,
            "BIGINT",
            1.5,
            "UNSIGNED_INT",
            -1,
            "FLOAT",
            1e300,
            "DECIMAL(3,1)",
            100,
            "DECIMAL",
            new BigDecimal("1E+999999999"),
            "VARCHAR(2)",
            "abc",
            "VARCHAR",
            "\uD83D",
            "JSON",
            "{} {}",
            "BOOLEAN",
            "true");

    misfits.forEach(
        (type, value) ->
            assertThatThrownBy(() -> DataType.parse(type).coerce(value), type)
                .isInstanceOf(ValueException.class));
    assertThatThrownBy(() -> DataType.of(SqlType.JSON).coerce("[".repeat(100_000)))
        .hasMessageContaining("nests more than 200");
  }

  @Test
  void jsonTakesPhoenixsSpacingAndKeepsItsNumbers() {
    assertThat(DataType.of(SqlType.JSON).coerce("{\"a\":[1.10,1e400],\n\"b\" :null}"))
        .isEqualTo("{\"a\": [1.1, 1e400], \"b\": null}");
  }
}
