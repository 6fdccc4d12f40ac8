package dev.braid.engine.jdbc.metadata;

import dev.braid.core.schema.Column;
import dev.braid.core.type.DataType;
import dev.braid.core.type.SqlType;
import dev.braid.engine.jdbc.result.TypeFacts;
import dev.braid.engine.session.Relation;
import dev.braid.engine.session.Relation.Attribute;
import java.sql.DatabaseMetaData;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows with which {@link DatabaseMetaData} lists what a database holds. A row names only the
 * columns that are not NULL.
 */
final class CatalogRows {
  private static final Pattern PATTERN_PART = Pattern.compile("(?s)%+|\\\\?(.)");

  private CatalogRows() {}

  static Stream<Map<String, Object>> tableTypes() {
    return Stream.of(Relation.Kind.values())
        .map(CatalogRows::tableType)
        .sorted()
        .map(type -> Map.of("TABLE_TYPE", type));
  }

  static Stream<Map<String, Object>> schemas(List<Relation> relations, @Nullable String pattern) {
    return relations.stream()
        .map(relation -> relation.name().schema())
        .filter(like(pattern).and(schema -> !schema.isEmpty()))
        .distinct()
        .map(schema -> Map.of("TABLE_SCHEM", schema));
  }

  static Stream<Relation> matching(
      List<Relation> relations, @Nullable String schemaPattern, @Nullable String namePattern) {
    Predicate<String> schemas = like(schemaPattern);
    Predicate<String> names = like(namePattern);
    return relations.stream()
        .filter(
            relation ->
                schemas.test(relation.name().schema()) && names.test(relation.name().name()));
  }

  static Stream<Map<String, Object>> tables(Stream<Relation> relations, String @Nullable [] types) {
    return relations
        .filter(
            relation -> types == null || Arrays.asList(types).contains(tableType(relation.kind())))
        .sorted(Comparator.comparing(relation -> tableType(relation.kind())))
        .map(
            relation -> {
              Map<String, Object> row = rowOf(relation);
              row.put("TABLE_TYPE", tableType(relation.kind()));
              return row;
            });
  }

  static Stream<Map<String, Object>> columns(Stream<Relation> relations, @Nullable String pattern) {
    Predicate<String> names = like(pattern);
    return relations.flatMap(
        relation ->
            IntStream.range(0, relation.attributes().size())
                .filter(index -> names.test(relation.attributes().get(index).column().name()))
                .mapToObj(index -> column(relation, index)));
  }

  private static Map<String, Object> column(Relation relation, int index) {
    Attribute attribute = relation.attributes().get(index);
    DataType type = attribute.column().type();
    Map<String, Object> row = rowOf(relation);
    row.put("COLUMN_NAME", attribute.column().name());
    row.put("DATA_TYPE", type.jdbcType());
    row.put("TYPE_NAME", TypeFacts.name(type));
    row.put("NUM_PREC_RADIX", 10);
    row.put("DECIMAL_DIGITS", TypeFacts.scale(type));
    row.put(
        "NULLABLE",
        attribute.nullable() ? DatabaseMetaData.columnNullable : DatabaseMetaData.columnNoNulls);
    row.put("IS_NULLABLE", attribute.nullable() ? "YES" : "NO");
    row.put("ORDINAL_POSITION", index + 1);
    row.put("IS_AUTOINCREMENT", "NO");
    row.put("IS_GENERATEDCOLUMN", "NO");
    row.put("COLUMN_FAMILY", attribute.column().family());
    if (TypeFacts.precision(type) > 0) {
      row.put("COLUMN_SIZE", TypeFacts.precision(type));
    }
    if (attribute.defaultValue() != null) {
      row.put("COLUMN_DEF", attribute.defaultValue());
    }
    return row;
  }

  /** JDBC gives names here, and not patterns. */
  private static Stream<Relation> named(
      List<Relation> relations, @Nullable String schema, @Nullable String table) {
    return relations.stream()
        .filter(relation -> relation.name().name().equals(table))
        .filter(relation -> schema == null || relation.name().schema().equals(schema));
  }

  /** Only a table's key tells its rows apart. */
  static Stream<Map<String, Object>> rowIdentifiers(
      List<Relation> relations, @Nullable String schema, @Nullable String table) {
    return named(relations, schema, table)
        .filter(relation -> relation.kind() == Relation.Kind.TABLE)
        .flatMap(
            relation ->
                IntStream.range(0, relation.attributes().size())
                    .filter(index -> relation.attributes().get(index).column().isKey())
                    .mapToObj(
                        index -> {
                          Map<String, Object> row = column(relation, index);
                          row.put("SCOPE", DatabaseMetaData.bestRowSession);
                          row.put("PSEUDO_COLUMN", DatabaseMetaData.bestRowNotPseudo);
                          return row;
                        }));
  }

  static Stream<Map<String, Object>> primaryKeys(
      List<Relation> relations, @Nullable String schema, @Nullable String table) {
    return named(relations, schema, table)
        .flatMap(
            relation ->
                relation.attributes().stream()
                    .map(Attribute::column)
                    .filter(Column::isKey)
                    .sorted(Comparator.comparing(Column::name))
                    .map(column -> keyPart(relation, column)));
  }

  private static Map<String, Object> keyPart(Relation relation, Column column) {
    Map<String, Object> row = rowOf(relation);
    row.put("COLUMN_NAME", column.name());
    row.put("KEY_SEQ", column.keyPosition() + 1);
    row.put("ASC_OR_DESC", column.descending() ? "D" : "A");
    return row;
  }

  static Stream<Map<String, Object>> types() {
    return Stream.of(SqlType.values())
        .map(DataType::of)
        .sorted(Comparator.comparingInt(DataType::jdbcType))
        .map(
            type ->
                Map.of(
                    "TYPE_NAME",
                    TypeFacts.name(type),
                    "DATA_TYPE",
                    type.jdbcType(),
                    "PRECISION",
                    TypeFacts.precision(type),
                    "NULLABLE",
                    DatabaseMetaData.typeNullable,
                    "CASE_SENSITIVE",
                    TypeFacts.isText(type),
                    "SEARCHABLE",
                    TypeFacts.isText(type)
                        ? DatabaseMetaData.typeSearchable
                        : DatabaseMetaData.typePredBasic,
                    "UNSIGNED_ATTRIBUTE",
                    TypeFacts.isNumber(type) && !TypeFacts.isSigned(type),
                    "FIXED_PREC_SCALE",
                    false,
                    "AUTO_INCREMENT",
                    false,
                    "NUM_PREC_RADIX",
                    10));
  }

  /** An empty schema reads as NULL, as all empty text does. */
  private static Map<String, Object> rowOf(Relation relation) {
    return new HashMap<>(
        Map.of("TABLE_SCHEM", relation.name().schema(), "TABLE_NAME", relation.name().name()));
  }

  private static String tableType(Relation.Kind kind) {
    return kind.name().replace('_', ' ');
  }

  private static Predicate<String> like(@Nullable String pattern) {
    if (pattern == null) {
      return name -> true;
    }
    String regex =
        PATTERN_PART
            .matcher(pattern)
            .replaceAll(
                part ->
                    switch (part.group().charAt(0)) {
                      case '%' -> ".*";
                      case '_' -> ".";
                      default -> Matcher.quoteReplacement(Pattern.quote(part.group(1)));
                    });
    return Pattern.compile(regex, Pattern.DOTALL).asMatchPredicate();
  }
}
