package dev.braid.server.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.braid.core.lineage.Partition;
import dev.braid.core.schema.Column;
import dev.braid.reactor.Braid;
import dev.braid.reactor.TestDatabase;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyBoundsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          (k BIGINT PRIMARY KEY)                 | 9007199254740993 | 9007199254740993
          (k SMALLINT PRIMARY KEY)               | -5               | -5
          (k INTEGER PRIMARY KEY)                | 0                | 0
          (k UNSIGNED_INT PRIMARY KEY)           | 7                | 7
          (k INTEGER PRIMARY KEY DESC)           | 12               | 12
          (k VARCHAR PRIMARY KEY)                | 'Köln'           | 'Köln'
          (k VARCHAR PRIMARY KEY DESC)           | 'm'              | 'm'
          (k DATE PRIMARY KEY)                   | DATE '2025-01-15' | 2025-01-15T00:00:00Z
          (a VARCHAR, b BIGINT NOT NULL, CONSTRAINT pk PRIMARY KEY (a, b)) | 'eu', 500 | 'eu', 500
          (a VARCHAR, b BIGINT NOT NULL, CONSTRAINT pk PRIMARY KEY (a, b)) | 'eu'      | 'eu'
          (k INTEGER PRIMARY KEY) SALT_BUCKETS = 2 | 9              | bucket 0, 9; bucket 1; bucket 1, 9
          (k DOUBLE PRIMARY KEY)                 | 1.5              | 0xbff8000000000000
          """)
  void aBoundReadsAsTheValuesThatMadeItOrElseAsBytes(String table, String split, String expected) {
    try (TestDatabase db = new TestDatabase();
        Braid braid = Braid.connect(db.url)) {
      db.run(
          "CREATE TABLE t " + table,
          "CREATE CDC c ON t",
          "ALTER TABLE t SPLIT AT (" + split + ")",
          "UPSERT INTO t VALUES (" + (split.equals("'eu'") ? "'eu', 1" : split) + ")");
      List<Column> key = braid.stream("c").events().blockFirst().schema().keyColumns();
      List<String> bounds =
          braid.stream("c").topology().blockFirst().open().stream()
              .skip(1)
              .map(Partition::startKey)
              .toList();

      assertThat(bounds.stream().map(new KeyBounds(key, bounds)::of))
          .containsExactly(expected.split("; "));
    }
  }
}
