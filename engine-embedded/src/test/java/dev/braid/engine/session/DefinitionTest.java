package dev.braid.engine.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DefinitionTest extends SqlFixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          42888 | (k INTEGER)                                                    | no primary key
          42889 | (k INTEGER PRIMARY KEY, j INTEGER PRIMARY KEY)                 | one primary key
          42703 | (key1 INTEGER, PRIMARY KEY (key2))                             | Did you mean KEY1?
          42891 | (k INTEGER, PRIMARY KEY (k, k))                                | twice
          42J01 | (f.k INTEGER PRIMARY KEY)                                      | family
          42892 | (k INTEGER PRIMARY KEY, v INTEGER, v DATE)                     | twice
          22000 | (k INTEGR PRIMARY KEY)                                         | Did you mean INTEGER?
          22004 | (k CHAR PRIMARY KEY)                                           | needs a length
          22003 | (k DECIMAL(39) PRIMARY KEY)                                    | 1 to 38
          42Y90 | (k INTEGER PRIMARY KEY, d DATE DEFAULT NOW())                  | same for every row
          22005 | (k INTEGER PRIMARY KEY, n INTEGER DEFAULT 'x')                 | INTEGER
          42Y80 | (k INTEGER PRIMARY KEY) SALT_BUCKETS = 257                     | 0 to 256
          0A000 | (k INTEGER PRIMARY KEY) SALT_BUCKET = 2                        | Did you mean SALT_BUCKETS?
          22023 | (k INTEGER PRIMARY KEY) IMMUTABLE_ROWS = maybe                 | TRUE or FALSE
          22005 | (k INTEGER PRIMARY KEY) SPLIT ON ('m')                         | INTEGER
          """)
  void aWrongTableIsRefusedWithItsCauseAndNotMade(String sqlState, String definition, String cause)
      throws SQLException {
    fails(sqlState, "CREATE TABLE t " + definition)
        .hasMessageContainingAll(cause, "(line 1, column ");
    assertThat(rows("SELECT * FROM system.catalog")).isEmpty();
  }

  @Test
  void theCatalogShowsWhatWasDefined() throws SQLException {
    run(
        "CREATE IMMUTABLE TABLE s.t (k CHAR(2) PRIMARY KEY DESC, f.v DECIMAL(5,1) DEFAULT -1.5, g.w INTEGER[]) DEFAULT_COLUMN_FAMILY = 'F', SALT_BUCKETS = 2",
        "ALTER TABLE s.t SET compression = 'SNAPPY'",
        "CREATE CDC c ON s.t INCLUDE (POST, CHANGE) UPDATE_CACHE_FREQUENCY = 1000");
    assertThat(
            rows(
                "SELECT table_name, table_type, salt_buckets, immutable_rows, update_cache_frequency, cdc_include FROM system.catalog WHERE table_schem = 'S' AND column_name IS NULL"))
        .isEqualTo(
            "C,c,null,false,1000,CHANGE,POST;PHOENIX_CDC_INDEX_C,i,null,false,1000,null;T,u,2,true,0,null");
    assertThat(
            rows(
                "SELECT column_family, column_name, type_name, key_seq, column_def FROM system.catalog WHERE table_name = 'T' AND column_name IS NOT NULL"))
        .isEqualTo("null,K,CHAR(2),1,null;F,V,DECIMAL(5,1),null,-1.5;G,W,INTEGER ARRAY,null,null");
    assertThat(rows("SELECT properties FROM system.catalog WHERE table_type = 'u'"))
        .contains("COMPRESSION=SNAPPY");
    assertThat(session.relations())
        .extracting(relation -> relation.name() + " " + relation.kind())
        .startsWith("S.C CDC", "S.T TABLE", "SYSTEM.CATALOG SYSTEM_TABLE");
  }

  @Test
  void ifExistsAndIfNotExistsDoWhatTheySay() throws SQLException {
    run(
        "DROP TABLE IF EXISTS t",
        "CREATE TABLE t (k INTEGER PRIMARY KEY, a VARCHAR)",
        "CREATE TABLE IF NOT EXISTS t (other DATE PRIMARY KEY)",
        "ALTER TABLE t ADD IF NOT EXISTS a INTEGER",
        "ALTER TABLE t DROP COLUMN IF EXISTS b",
        "DROP CDC IF EXISTS c ON t",
        "UPSERT INTO t VALUES (1, 'a')");
    assertThat(rows("SELECT * FROM t")).isEqualTo("1,a");
    fails("42M04", "CREATE TABLE t (k INTEGER PRIMARY KEY)");
    fails("42703", "ALTER TABLE t DROP COLUMN a, b");
    fails("42817", "ALTER TABLE t DROP COLUMN k");
    fails("42Y82", "ALTER TABLE t SET SALT_BUCKETS = 2");
  }

  @Test
  void partitionsSplitAndMergeAtLeadingKeyValues() throws SQLException {
    run(
        "CREATE TABLE t (a VARCHAR NOT NULL, b INTEGER NOT NULL CONSTRAINT pk PRIMARY KEY (a, b)) SPLIT ON (('a', 2), 'm')",
        "UPSERT INTO t VALUES ('a', 1), ('a', 2), ('n', 1), ('n', 5)");
    String partitions = "SELECT COUNT(DISTINCT PARTITION_ID()) FROM t";
    assertThat(rows(partitions)).isEqualTo("3");
    count("ALTER TABLE t SPLIT AT (?, ?)", "n", 3);
    assertThat(rows(partitions)).isEqualTo("4");
    run("ALTER TABLE t MERGE ('a', 1), ('b')", "ALTER TABLE t COMPACT");
    assertThat(rows(partitions)).isEqualTo("3");
  }
}
