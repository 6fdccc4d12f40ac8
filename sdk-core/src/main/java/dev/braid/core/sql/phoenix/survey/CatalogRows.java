package dev.braid.core.sql.phoenix.survey;

import dev.braid.core.schema.TableName;
import java.util.stream.Stream;

/** Selects from SYSTEM.CATALOG. */
public final class CatalogRows {
  private CatalogRows() {}

  /** The FROM and WHERE clauses for a table's rows, which take its {@link #parameters}. */
  public static String of(TableName table) {
    return " FROM SYSTEM.CATALOG WHERE TENANT_ID IS NULL AND TABLE_NAME = ? AND TABLE_SCHEM "
        + (table.schema().isEmpty() ? "IS NULL" : "= ?");
  }

  public static Object[] parameters(TableName table) {
    return Stream.of(table.name(), table.schema()).filter(part -> !part.isEmpty()).toArray();
  }
}
