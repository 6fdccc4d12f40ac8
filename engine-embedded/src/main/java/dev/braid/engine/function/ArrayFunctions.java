package dev.braid.engine.function;

import static dev.braid.engine.value.Kind.ARRAY;
import static dev.braid.engine.value.Kind.NUMBER;
import static dev.braid.engine.value.Kind.TEXT;

import com.google.common.collect.Multimap;
import dev.braid.core.type.DataType;
import dev.braid.engine.value.TextLimits;
import dev.braid.engine.value.Typing;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The functions on arrays, whose elements count from 1. */
final class ArrayFunctions {
  private ArrayFunctions() {}

  static void addTo(Multimap<String, Builtin> all) {
    all.put("ARRAY_LENGTH", Builtin.of(Typing.INTEGER, in -> in.array(0).size(), ARRAY));
    all.put(
        "ARRAY_ELEM", Builtin.typed(DataType::elementType, ArrayFunctions::element, ARRAY, NUMBER));
    all.put(
        "ARRAY_TO_STRING",
        Builtin.of(Typing.VARCHAR, ArrayFunctions::text, ARRAY, TEXT, TEXT).requiring(2));
    all.put(
        "STRING_TO_ARRAY",
        Builtin.of(
            ARRAY.widest(), in -> in.text(0).split(Pattern.quote(in.text(1)), -1), TEXT, TEXT));
  }

  private static @Nullable Object element(Operands in) {
    int place = in.integer(1);
    return place < 1 || place > in.array(0).size() ? null : in.array(0).get(place - 1);
  }

  /** NULLs are left out, unless a third argument stands for them. */
  private static String text(Operands in) {
    StringJoiner text = new StringJoiner(in.text(1));
    DataType element = in.firstType().elementType();
    for (Object item : in.array(0)) {
      if (item != null || in.has(2)) {
        text.add(item == null ? in.text(2) : element.format(item));
        TextLimits.requireFits(text.length());
      }
    }
    return text.toString();
  }
}
