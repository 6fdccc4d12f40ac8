package dev.braid.engine.reference;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The table {@code t}: a random key, and a column of each type. */
record Schema(List<Field> key, List<Field> others) {
  record Field(String name, Type type, boolean nullable, boolean descending) {
    Text text() {
      return Text.of(name);
    }
  }

  static Schema random(Dice dice) {
    List<Field> key = new ArrayList<>();
    for (int part = 0, parts = 1 + dice.below(3); part < parts; part++) {
      Type type = dice.pick(List.of(Type.values()));
      key.add(
          new Field(
              "k" + part,
              type,
              parts > 1
                  && type.mayBeNullInKey()
                  && (part == 0 || !key.get(0).nullable())
                  && dice.oneIn(2),
              dice.oneIn(3)));
    }
    return new Schema(
        key,
        Stream.of(Type.values()).map(type -> new Field("c_" + type, type, true, false)).toList());
  }

  List<Field> all() {
    return Stream.concat(key.stream(), others.stream()).toList();
  }

  static Text names(List<Field> fields) {
    return Text.list(Lists.transform(fields, Field::text));
  }

  Text create(Dice dice) {
    return Text.of(
        "CREATE TABLE t (%s, %s)%s",
        Text.list(
            Lists.transform(
                all(),
                field ->
                    Text.of(
                        "%s %s%s",
                        field.name(),
                        field.type().declaration(),
                        field.nullable() ? "" : " NOT NULL"))),
        Differences.key(
            Text.list(
                Lists.transform(
                    key, field -> Text.of(field.name() + (field.descending() ? " DESC" : "")))),
            names(key)),
        new Text(dice.oneIn(3) ? " SALT_BUCKETS = " + (1 + dice.below(5)) : "", ""));
  }
}
