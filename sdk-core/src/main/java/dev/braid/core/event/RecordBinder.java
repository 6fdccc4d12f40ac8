package dev.braid.core.event;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Throwables;
import com.google.common.reflect.TypeToken;
import dev.braid.core.bytes.ByteCursor;
import dev.braid.core.schema.Cells;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.type.DataType;
import dev.braid.core.type.JavaForms;
import dev.braid.core.type.ValueException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds one record class from rows of one schema version. Names and types are matched once. */
public final class RecordBinder {
  /** Where a cell goes. */
  private record Slot(int argument, Column column, UnaryOperator<Object> convert) {}

  private final Class<?> type;
  private final RecordComponent[] components;
  private final MethodHandle constructor;
  private final @Nullable Slot[] slots;
  private final @Nullable Object[] defaults;
  private final int[] primitives;

  RecordBinder(Class<?> type, TableSchema schema) {
    this.type = type;
    components = type.getRecordComponents();
    constructor = constructor(type, components);
    defaults = new Object[components.length];
    primitives =
        IntStream.range(0, components.length)
            .filter(i -> components[i].getType().isPrimitive())
            .toArray();
    slots = new Slot[schema.columns().size()];
    for (int i = 0; i < components.length; i++) {
      boolean optional = components[i].getType() == Optional.class;
      defaults[i] = optional ? Optional.empty() : null;
      List<Column> matches = matches(components[i], schema.columns());
      if (matches.size() == 1) {
        Column column = matches.get(0);
        int cell = schema.columns().indexOf(column);
        checkArgument(
            slots[cell] == null,
            "Two components of %s match column %s.",
            type.getSimpleName(),
            column.label());
        slots[cell] = new Slot(i, column, converter(i, column));
      } else if (!matches.isEmpty()) {
        throw failure(
            i,
            "it matches the columns "
                + matches.stream().map(Column::label).toList()
                + ". Name it after one of them, as f1Name for F1.NAME.",
            null);
      } else if (!optional && matches(components[i], schema.otherColumns()).isEmpty()) {
        throw failure(
            i,
            "there is no such column in "
                + schema
                + ". Rename it, or make it an Optional if the column is still to be added.",
            null);
      }
    }
  }

  /**
   * Checks that a record can be bound to the rows of one of some schemas, if there are any. Its
   * user may be picking among their tables.
   *
   * @throws IllegalArgumentException with what is wrong for the last of them
   */
  public static void requireFit(Class<? extends Record> type, List<TableSchema> schemas) {
    IllegalArgumentException misfit = null;
    for (TableSchema schema : schemas) {
      if (!schema.isDropped()) {
        try {
          var unused = new RecordBinder(type, schema);
          return;
        } catch (IllegalArgumentException e) {
          misfit = e;
        }
      }
    }
    if (misfit != null) {
      throw misfit;
    }
  }

  Class<?> type() {
    return type;
  }

  Object bind(byte[] bytes, int offset) {
    @Nullable Object[] arguments = defaults.clone();
    ByteCursor in = new ByteCursor(bytes, offset);
    for (Slot slot : slots) {
      if (slot == null) {
        Cells.skip(in);
        continue;
      }
      Object value = Cells.read(slot.column.type(), in);
      if (value != null) {
        try {
          arguments[slot.argument] = slot.convert.apply(value);
        } catch (ValueException e) {
          throw failure(slot.argument, e.getMessage(), e);
        }
      }
    }
    for (int primitive : primitives) {
      if (arguments[primitive] == null) {
        throw failure(
            primitive,
            "the column is NULL, which a primitive cannot hold. Use the boxed class.",
            null);
      }
    }
    try {
      return (Object) constructor.invokeExact(arguments);
    } catch (Throwable e) {
      Throwables.throwIfUnchecked(e);
      throw new IllegalStateException(e);
    }
  }

  /**
   * The best matches: by the exact label, else by the label or the name without case and
   * punctuation.
   */
  private static List<Column> matches(RecordComponent component, List<Column> columns) {
    String name = component.getName();
    return Stream.<Predicate<Column>>of(
            column -> column.label().equals(name),
            column -> letters(column.label()).equals(letters(name)),
            column -> letters(column.name()).equals(letters(name)))
        .map(rule -> columns.stream().filter(rule).toList())
        .filter(found -> !found.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  private static String letters(String name) {
    return name.replaceAll("[^\\p{L}\\p{N}]", "").toUpperCase(Locale.ROOT);
  }

  private UnaryOperator<Object> converter(int component, Column column) {
    try {
      return converter(column.type(), components[component].getGenericType());
    } catch (ValueException e) {
      throw failure(component, e.getMessage(), e);
    }
  }

  private static UnaryOperator<Object> converter(DataType from, Type to) {
    Class<?> target = TypeToken.of(to).getRawType();
    if (to instanceof ParameterizedType generic && target == Optional.class) {
      UnaryOperator<Object> inner = converter(from, generic.getActualTypeArguments()[0]);
      return value -> Optional.of(inner.apply(value));
    } else if (to instanceof ParameterizedType generic
        && from.array()
        && target.isAssignableFrom(List.class)) {
      UnaryOperator<Object> inner =
          converter(from.elementType(), generic.getActualTypeArguments()[0]);
      return value ->
          ((List<?>) value).stream().map(item -> item == null ? null : inner.apply(item)).toList();
    }
    return JavaForms.converter(from, target);
  }

  private static MethodHandle constructor(Class<?> type, RecordComponent[] components) {
    try {
      Constructor<?> canonical =
          type.getDeclaredConstructor(
              Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
      canonical.setAccessible(true);
      return MethodHandles.lookup()
          .unreflectConstructor(canonical)
          .asSpreader(Object[].class, components.length)
          .asType(MethodType.methodType(Object.class, Object[].class));
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(
          "Cannot call the constructor of " + type.getName() + ".", e);
    }
  }

  private IllegalArgumentException failure(
      int component, @Nullable String reason, @Nullable Throwable cause) {
    return new IllegalArgumentException(
        "Cannot bind "
            + type.getSimpleName()
            + "."
            + components[component].getName()
            + ": "
            + reason,
        cause);
  }
}
