package dev.braid.engine.reference;

import dev.braid.engine.reference.Schema.Field;
import dev.braid.engine.reference.Type.Family;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Random writes and queries. A query with ORDER BY leaves no two different rows tied. */
record Statements(Dice dice, Schema schema, Expressions expressions) {
  Statements(Dice dice, Schema schema) {
    this(dice, schema, new Expressions(dice, schema));
  }

  Text insert() {
    return Text.of(
        "INSERT INTO t (%s) VALUES %s",
        Schema.names(schema.all()),
        Text.list(dice.upTo(2, () -> row(schema.all(), expressions::stored))));
  }

  private static Text row(List<Field> fields, Function<Field, Text> values) {
    return Text.of("(%s)", Text.list(fields.stream().map(values).toList()));
  }

  Text upsert() {
    List<Field> fields =
        schema.all().stream()
            .filter(field -> schema.key().contains(field) || !dice.oneIn(4))
            .toList();
    return Differences.upsert(
        Schema.names(fields),
        Schema.names(schema.key()),
        Text.list(
            dice.upTo(
                4,
                () ->
                    row(
                        fields,
                        field ->
                            schema.key().contains(field)
                                ? expressions.literal(field.type())
                                : expressions.stored(field)))));
  }

  Text write() {
    return switch (dice.below(6)) {
      case 0, 1 -> insert();
      case 2 -> upsert();
      case 3 ->
          Text.of(
              "DELETE FROM t%s",
              Differences.where(
                  Text.of("%s AND %s", expressions.condition(1), expressions.condition(0))));
      default -> {
        Field field = dice.pick(schema.others());
        Text value = expressions.value(field.type().family, 2);
        yield Text.of(
            "UPDATE t SET %s = %s%s",
            field.name(),
            field.type() == Type.DECIMAL ? Differences.stored(value) : value,
            where());
      }
    };
  }

  /** For the engine alone. */
  String split() {
    return "ALTER TABLE t SPLIT AT "
        + row(
                schema.key().subList(0, 1 + dice.below(schema.key().size())),
                field -> expressions.literal(field.type()))
            .braid();
  }

  Text query() {
    return switch (dice.below(8)) {
      case 0 -> Text.of("SELECT %s FROM t%s", expressions.risky(), where());
      case 1 -> {
        List<Text> columns = dice.upTo(2, this::groupKey).stream().distinct().toList();
        yield Text.of(
            "SELECT DISTINCT %s FROM t%s%s",
            Text.list(columns), where(), dice.maybe(() -> order(columns)));
      }
      case 2 -> Text.of("SELECT %s FROM t%s", Text.list(dice.upTo(3, this::aggregate)), where());
      case 3 -> {
        List<Text> keys = dice.upTo(2, this::groupKey).stream().distinct().toList();
        List<Text> aggregates = dice.upTo(3, this::aggregate);
        Text where = where();
        Text kept = dice.maybe(() -> Text.of("COUNT(%s) > 1", groupKey()));
        boolean all = kept.equals(Text.NONE);
        yield Text.of(
            "SELECT %s, %s FROM t%s GROUP BY %1$s%s%s",
            Text.list(keys),
            Text.list(
                aggregates.stream()
                    .map(value -> all ? value : Differences.ofKeptGroup(value, kept))
                    .toList()),
            where,
            all ? Text.NONE : Text.of(" HAVING %s", kept),
            dice.maybe(() -> order(keys)));
      }
      default -> {
        List<Text> keys =
            new ArrayList<>(
                dice.oneIn(3)
                    ? dice.upTo(2, () -> expressions.value(expressions.family(), 1))
                    : List.of());
        schema.key().forEach(field -> keys.add(field.text()));
        yield Text.of(
            "SELECT %s, %s FROM t%s%s",
            Schema.names(schema.key()),
            expressions.value(expressions.family(), 2),
            where(),
            dice.maybe(() -> order(keys)));
      }
    };
  }

  private Text groupKey() {
    return dice.pick(dice.oneIn(2) ? schema.key() : schema.others()).text();
  }

  private Text aggregate() {
    String distinct = dice.word("", "", "DISTINCT ");
    boolean whole = dice.oneIn(2);
    Text number =
        Text.of("%s%s", distinct, expressions.value(whole ? Family.WHOLE : Family.DECIMAL, 0));
    return switch (dice.below(5)) {
      case 0 -> Text.of("COUNT(*)");
      case 1 -> Differences.sum(number, whole);
      case 2 -> Differences.average(number);
      default ->
          Text.of(
              "%s(%s%s)",
              dice.word("COUNT", "MIN", "MAX"),
              distinct,
              expressions.value(expressions.family(), 1));
    };
  }

  private Text where() {
    return dice.oneIn(6) ? Text.NONE : Differences.where(expressions.condition(dice.below(4)));
  }

  private Text order(List<Text> keys) {
    return Text.of(
        " ORDER BY %s%s",
        Text.list(keys.stream().map(this::direction).toList()),
        dice.maybe(
            () ->
                Text.of(
                    " LIMIT %s%s",
                    dice.below(8), dice.maybe(() -> Text.of(" OFFSET %s", dice.below(5))))));
  }

  private Text direction(Text key) {
    return dice.oneIn(3)
        ? Differences.descending(key)
        : Text.of(dice.word("%s", "%s", "%s NULLS LAST", "%s DESC NULLS LAST"), key);
  }
}
