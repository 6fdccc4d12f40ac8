package dev.braid.engine.names;

import dev.braid.core.schema.Spelling;
import dev.braid.core.schema.TableName;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.names.Field.Role;
import dev.braid.engine.syntax.Expr.Reference;
import dev.braid.engine.syntax.Stmt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The fields of a source, by slot and by the names that a statement may use. */
public final class Heading {
  public static final String DEFAULT_FAMILY = "DEFAULT_COLUMN_FAMILY";

  /** Phoenix's name for the default family, if the table gives it none. */
  private static final String PLAIN_FAMILY = "0";

  private final Stmt.@Nullable Target target;
  private final String defaultFamily;
  private final List<Field> fields;
  private final Map<String, List<Integer>> slotsByName;

  public Heading(Stmt.@Nullable Target target, Map<String, String> properties, List<Field> fields) {
    this.target = target;
    this.defaultFamily = defaultFamily(properties);
    this.fields = fields;
    slotsByName = new HashMap<>();
    for (int slot = 0; slot < fields.size(); slot++) {
      slotsByName.computeIfAbsent(fields.get(slot).name(), name -> new ArrayList<>(1)).add(slot);
    }
  }

  private Heading(Stmt.Target target, Heading same) {
    this.target = target;
    defaultFamily = same.defaultFamily;
    fields = same.fields;
    slotsByName = same.slotsByName;
  }

  /** The same fields, as another statement names their source. */
  public Heading as(Stmt.Target other) {
    return new Heading(other, this);
  }

  /** The name under which a table with these properties keeps columns that name no family. */
  public static String defaultFamily(Map<String, String> properties) {
    return properties.getOrDefault(DEFAULT_FAMILY, PLAIN_FAMILY);
  }

  /** Null for a statement with no FROM. */
  public @Nullable TableName table() {
    return target == null ? null : target.name();
  }

  public List<Field> fields() {
    return fields;
  }

  /** The slot of a column, which must exist. */
  public int slot(Reference column) {
    int slot = find(column);
    if (slot >= 0) {
      return slot;
    }
    String message =
        target == null
            ? "There is no column " + column + " here. Text goes in single quotes."
            : "There is no column "
                + column
                + " in "
                + target.name()
                + "."
                + Spelling.advice(
                    column.toString(),
                    fields.stream()
                        .filter(field -> field.role() == Role.COLUMN)
                        .map(Field::label)
                        .toList());
    boolean noSuchFamily =
        column.qualifier().size() == 1
            && fields.stream().noneMatch(field -> admits(column.qualifier(), field));
    throw (noSuchFamily ? ErrorCode.FAMILY_UNDEFINED : ErrorCode.COLUMN_UNDEFINED)
        .at(column.at(), message);
  }

  /** The slot of a column, or -1. Of several with its name, the one in the default family wins. */
  public int find(Reference column) {
    List<Integer> matches = new ArrayList<>(1);
    for (int slot : slotsByName.getOrDefault(column.name(), List.of())) {
      Field field = fields.get(slot);
      if (field.role() == Role.COLUMN && admits(column.qualifier(), field)) {
        if (field.family().isEmpty()) {
          return slot;
        }
        matches.add(slot);
      }
    }
    if (matches.size() > 1) {
      throw ErrorCode.AMBIGUOUS_COLUMN.at(
          column.at(),
          "Column "
              + column
              + " is in several families. Write one of "
              + matches.stream().map(slot -> fields.get(slot).label()).toList()
              + ".");
    }
    return matches.isEmpty() ? -1 : matches.get(0);
  }

  /** The slot of a function that each row has a value of, or -1. */
  int findFunction(String name) {
    for (int slot : slotsByName.getOrDefault(name, List.of())) {
      if (fields.get(slot).role() != Role.COLUMN) {
        return slot;
      }
    }
    return -1;
  }

  List<Field> expand(Stmt.Star star) {
    if (target == null) {
      throw ErrorCode.STAR_WITHOUT_TABLE.at(star.at(), "* needs a FROM.");
    }
    List<Field> listed =
        fields.stream()
            .filter(field -> field.role() != Role.FUNCTION && admits(star.qualifier(), field))
            .toList();
    if (listed.isEmpty()) {
      throw ErrorCode.FAMILY_UNDEFINED.at(
          star.at(),
          String.join(".", star.qualifier())
              + " is neither "
              + target.name()
              + " nor one of its column families.");
    }
    return listed;
  }

  /** Whether a qualifier is the table, the field's family, or the one and then the other. */
  private boolean admits(List<String> qualifier, Field field) {
    if (isTable(qualifier)) {
      return true;
    }
    int last = qualifier.size() - 1;
    return qualifier.get(last).equals(field.family().isEmpty() ? defaultFamily : field.family())
        && isTable(qualifier.subList(0, last));
  }

  private boolean isTable(List<String> parts) {
    if (parts.isEmpty() || target == null) {
      return parts.isEmpty();
    }
    TableName name = target.name();
    return parts.equals(List.of(Objects.requireNonNullElse(target.alias(), name.name())))
        || parts.equals(List.of(name.schema(), name.name()));
  }
}
