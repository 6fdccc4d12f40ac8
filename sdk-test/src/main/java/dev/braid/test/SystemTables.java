package dev.braid.test;

import com.google.common.primitives.Ints;
import dev.braid.core.jdbc.Sql;
import dev.braid.core.schema.Column;
import dev.braid.core.schema.TableName;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.sql.phoenix.table.TypeNumbers;
import dev.braid.core.type.DataType;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The tables of the {@link Mirror} that stand for Phoenix's system tables, with the columns that
 * matter to CDC.
 */
final class SystemTables {
  static final String STREAM = "\" SYSTEM\".CDC_STREAM";
  static final String STATUS = "\" SYSTEM\".CDC_STREAM_STATUS";
  private static final String CATALOG = "\" SYSTEM\".\"CATALOG\"";

  /** By the name that they have in Phoenix's schema SYSTEM. */
  static final Map<String, String> BY_NAME =
      Map.of("CDC_STREAM", STREAM, "CDC_STREAM_STATUS", STATUS, "CATALOG", CATALOG);

  private SystemTables() {}

  static void create(Sql mirror) throws SQLException {
    mirror.update(
        "CREATE TABLE "
            + STREAM
            + " (TABLE_NAME VARCHAR, STREAM_NAME VARCHAR, PARTITION_ID VARCHAR,"
            + " PARENT_PARTITION_ID VARCHAR, PARTITION_START_TIME BIGINT, PARTITION_END_TIME BIGINT, PARTITION_START_KEY VARBINARY,"
            + " PARTITION_END_KEY VARBINARY, PARENT_PARTITION_START_TIME BIGINT,"
            + " CONSTRAINT PK PRIMARY KEY (TABLE_NAME, STREAM_NAME, PARTITION_ID, PARENT_PARTITION_ID))");
    mirror.update(
        "CREATE TABLE "
            + STATUS
            + " (TABLE_NAME VARCHAR, STREAM_NAME VARCHAR, STREAM_STATUS VARCHAR,"
            + " STREAM_TYPE VARCHAR, "
            + MirroredIndex.TIME
            + " DATE, CONSTRAINT PK PRIMARY KEY (TABLE_NAME, STREAM_NAME))");
    mirror.update(
        "CREATE TABLE "
            + CATALOG
            + " (TENANT_ID VARCHAR, TABLE_SCHEM VARCHAR, TABLE_NAME VARCHAR, COLUMN_NAME VARCHAR,"
            + " COLUMN_FAMILY VARCHAR, DATA_TYPE INTEGER, COLUMN_SIZE INTEGER, DECIMAL_DIGITS INTEGER, KEY_SEQ SMALLINT,"
            + " SORT_ORDER INTEGER, COLUMN_QUALIFIER VARBINARY, ORDINAL_POSITION INTEGER, DEFAULT_COLUMN_FAMILY VARCHAR,"
            + " TABLE_SEQ_NUM BIGINT, "
            + MirroredIndex.TIME
            + " DATE,"
            + " CONSTRAINT PK PRIMARY KEY (TENANT_ID, TABLE_SCHEM, TABLE_NAME, COLUMN_NAME, COLUMN_FAMILY))");
  }

  /** Lists a table and its columns in the catalog. */
  static void catalog(Sql mirror, TableSchema schema) throws SQLException {
    TableName table = schema.table();
    mirror.update(
        "DELETE FROM " + CATALOG + " WHERE TABLE_NAME = ? AND COALESCE(TABLE_SCHEM, '.') = ?",
        table.name(),
        table.schema().isEmpty() ? "." : table.schema());
    mirror.update(
        "UPSERT INTO "
            + CATALOG
            + " (TABLE_SCHEM, TABLE_NAME, TABLE_SEQ_NUM, "
            + MirroredIndex.TIME
            + ") VALUES (?, ?, ?, ?)",
        table.schema(),
        table.name(),
        schema.version() - 1,
        schema.since().toInstant());
    int position = 0;
    for (Column column : schema.columns()) {
      DataType type = column.type();
      mirror.update(
          "UPSERT INTO " + CATALOG + " VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
          table.schema(),
          table.name(),
          column.name(),
          column.isKey() || !column.family().isEmpty() ? column.family() : "0",
          TypeNumbers.of(type),
          bound(type.size()),
          bound(type.scale()),
          column.isKey() ? column.keyPosition() + 1 : null,
          column.descending() ? 1 : 2,
          column.isKey() ? null : Ints.toByteArray(column.id()),
          ++position);
    }
  }

  private static @Nullable Integer bound(int value) {
    return value == DataType.UNSET ? null : value;
  }
}
