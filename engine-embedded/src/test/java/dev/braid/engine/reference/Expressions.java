package dev.braid.engine.reference;

import com.google.common.collect.Lists;
import dev.braid.engine.reference.Schema.Field;
import dev.braid.engine.reference.Type.Family;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Random expressions of a table's row. SQL leaves open which operands of a condition are computed,
 * so only {@link #risky} gives what may fail, and it is used where every row computes it.
 */
record Expressions(Dice dice, Schema schema) {
  private static final List<Family> EXACT = List.of(Family.WHOLE, Family.DECIMAL);

  Text literal(Type type) {
    return Text.of("%s", dice.pick(type.values));
  }

  Text stored(Field field) {
    return field.nullable() && dice.oneIn(4) ? Text.of("NULL") : literal(field.type());
  }

  /** What a column is compared with, which may lie between or beyond the values of its type. */
  private Text bound(Type type) {
    if (dice.oneIn(12)) {
      return Text.of("NULL");
    } else if (EXACT.contains(type.family) && dice.oneIn(3)) {
      return dice.oneIn(3)
          ? Text.of(dice.word("0.005", "1.499", "-0.011", "127.5", "9223372036854775808"))
          : literal(dice.pick(List.of(Type.BIGINT, Type.DECIMAL)));
    }
    return type == Type.VARCHAR && dice.oneIn(8) ? Text.of("'abcde'") : literal(type);
  }

  Text column(Family family) {
    return dice.pick(schema.all().stream().filter(field -> field.type().family == family).toList())
        .text();
  }

  Family family() {
    return dice.pick(List.of(Type.values())).family;
  }

  Text value(Family family, int depth) {
    if (depth == 0 || dice.oneIn(3)) {
      return column(family);
    }
    Text value = value(family, depth - 1);
    Text other =
        dice.oneIn(2)
            ? value(family, depth - 1)
            : literal(
                dice.pick(Stream.of(Type.values()).filter(type -> type.family == family).toList()));
    return switch (dice.below(8)) {
      case 0 -> Text.of("COALESCE(%s, %s)", value, other);
      case 1 -> Text.of("NULLIF(%s, %s)", value, other);
      case 2 ->
          Text.of(
              "CASE WHEN %s THEN %s%s END",
              condition(depth - 1), value, dice.maybe(() -> Text.of(" ELSE %s", other)));
      case 3 ->
          Text.of(
              "CASE %s WHEN %s THEN %s ELSE %s END",
              column(Family.WHOLE), bound(Type.TINYINT), value, other);
      default -> computed(family, value, other, depth - 1);
    };
  }

  private Text computed(Family family, Text value, Text other, int depth) {
    return switch (family) {
      case WHOLE ->
          switch (dice.below(4)) {
            case 0 ->
                Text.of(
                    "(%s %s %s)",
                    Differences.whole(value), dice.word("/", "%"), dice.word("2", "-3", "7"));
            case 1 -> Text.of("LENGTH(%s)", value(Family.TEXT, depth));
            case 2 -> Text.of("CAST(%s AS BIGINT)", column(Family.DECIMAL));
            default -> Text.of("SIGN(%s)", value);
          };
      case DECIMAL ->
          switch (dice.below(4)) {
            case 0 -> Text.of("(%s %s %s)", value, dice.word("+", "-"), other);
            case 1 -> Text.of("(%s * %s)", column(family), dice.word("0.5", "-3", "1.25"));
            case 2 -> Text.of("CAST(%s AS DECIMAL(30, 2))", value(Family.WHOLE, depth));
            default ->
                Text.of(
                    dice.word("ABS(%s)", "ROUND(%s, 1)", "FLOOR(%s)", "CEIL(%s)", "(- %s)"), value);
          };
      case DOUBLE -> Text.of("(%s %s %s)", column(family), dice.word("+", "-"), column(family));
      case TEXT ->
          switch (dice.below(3)) {
            case 0 -> Differences.joined(value, other);
            case 1 -> Text.of("CAST(%s AS VARCHAR)", value(Family.WHOLE, depth));
            default ->
                Differences.text(
                    Text.of(
                        dice.word(
                            "UPPER(%s)",
                            "LOWER(%s)", "TRIM(%s)", "SUBSTR(%s, 2)", "SUBSTR(%s, 1, 2)"),
                        value));
          };
      case TRUTH -> Text.of("(%s)", condition(depth));
      case BYTES, INSTANT -> value;
    };
  }

  /** One step that may overflow, divide by zero or fail to convert. */
  Text risky() {
    Text whole = column(Family.WHOLE);
    Text exact = column(dice.pick(EXACT));
    return switch (dice.below(6)) {
      case 0, 1 ->
          Text.of(
              "%s %s %s",
              Differences.whole(whole),
              dice.word("+", "-", "*", "/", "%"),
              Differences.whole(column(Family.WHOLE)));
      case 2 -> Differences.quotient(column(Family.DECIMAL), exact);
      case 3 -> Text.of("%s %s %s", column(Family.DECIMAL), dice.word("+", "-", "*"), exact);
      case 4 ->
          Text.of(
              "CAST(%s AS %s)",
              exact, dice.word("TINYINT", "SMALLINT", "INTEGER", "DECIMAL(5, 2)"));
      default -> Text.of("CAST(%s AS INTEGER)", column(Family.TEXT));
    };
  }

  Text condition(int depth) {
    if (depth > 0 && !dice.oneIn(4)) {
      return dice.oneIn(5)
          ? Text.of("NOT (%s)", condition(depth - 1))
          : Text.of(
              "(%s %s %s)", condition(depth - 1), dice.word("AND", "OR"), condition(depth - 1));
    }
    Field field = dice.pick(dice.oneIn(4) ? schema.others() : schema.key());
    Type type = field.type();
    Text subject = dice.oneIn(5) ? value(type.family, depth + dice.below(2)) : field.text();
    String not = dice.word("", "", "NOT ");
    return switch (dice.below(10)) {
      case 0 -> Text.of("%s IS %sNULL", subject, not);
      case 1 -> Text.of("%s %sIN (%s)", subject, not, Text.list(dice.upTo(4, () -> bound(type))));
      case 2 -> Text.of("%s %sBETWEEN %s AND %s", subject, not, bound(type), bound(type));
      case 3 ->
          Text.of(
              "%s %sLIKE '%s'",
              type == Type.VARCHAR ? subject : column(Family.TEXT),
              not,
              dice.word("a%", "a", "a_", "%b%", "_", "%", "a%c", "ab%", "é%", "a\0%", "\uFFFD%"));
      case 4, 5 -> rows(not);
      case 6 ->
          Text.of(
              "%s %s %s", dice.oneIn(2) ? bound(type) : column(type.family), comparison(), subject);
      default -> Text.of("%s %s %s", subject, comparison(), bound(type));
    };
  }

  private String comparison() {
    return dice.word("=", "=", "<>", "<", "<=", ">", ">=");
  }

  /** Mostly of the leading key columns, as those seek. */
  private Text rows(String not) {
    int from = dice.oneIn(4) ? 1 : 0;
    List<Field> fields = schema.all().subList(from, from + 2 + dice.below(2));
    Supplier<List<Text>> row = () -> fields.stream().map(field -> bound(field.type())).toList();
    List<Text> names = Lists.transform(fields, Field::text);
    if (dice.oneIn(3)) {
      return Differences.rowIn(names, not, dice.upTo(4, row));
    }
    String operator = comparison();
    return operator.equals("=")
        ? Differences.rowEquals(names, row.get())
        : Text.of("(%s) %s (%s)", Text.list(names), operator, Text.list(row.get()));
  }
}
