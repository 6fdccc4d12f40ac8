package dev.braid.engine.function;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import dev.braid.core.type.DataType;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.syntax.Expr;
import dev.braid.engine.value.Typing;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The scalar functions, by name. It is loaded by the first call, so that other statements start
 * sooner.
 */
public final class Library {
  private static final ListMultimap<String, Builtin> FORMS = LinkedListMultimap.create();

  static {
    TextFunctions.addTo(FORMS);
    NumberFunctions.addTo(FORMS);
    TimeFunctions.addTo(FORMS);
    ArrayFunctions.addTo(FORMS);
    JsonFunctions.addTo(FORMS);
  }

  private Library() {}

  public static Set<String> names() {
    return Collections.unmodifiableSet(FORMS.keySet());
  }

  /** The form of a function that takes arguments of some types, with null for that of a NULL. */
  public static Invocation find(Expr.Call call, List<@Nullable DataType> types) {
    List<Builtin> forms = FORMS.get(call.name());
    for (Builtin form : forms) {
      if (form.takes(types)) {
        return new Invocation(call, form, types.get(0));
      }
    }
    throw ErrorCode.TYPE_MISMATCH.at(
        call.at(),
        "Type mismatch: "
            + call.name()
            + " does not take "
            + types.stream()
                .limit(8)
                .map(type -> Objects.requireNonNullElse(type, Typing.VARCHAR))
                .toList()
            + ". Write "
            + forms.stream()
                .map(form -> form.signature(call.name()))
                .collect(Collectors.joining(" or "))
            + ".");
  }
}
