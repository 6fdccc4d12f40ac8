package dev.braid.benchmarks.wide;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import dev.braid.benchmarks.workload.Orders;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;

/** A table's columns, and how its rows are made up. The last column is always {@code stamp}. */
enum Layout {
  ORDERS(List.of("id BIGINT"), 140, 0),
  TEXT_KEY(List.of("id VARCHAR"), 140, 0),
  COMPOSITE_KEY(List.of("region VARCHAR", "day INTEGER", "id BIGINT"), 140, 0),
  HUNDRED_COLUMNS(List.of("id BIGINT"), 140, 93),
  KILOBYTE_ROWS(List.of("id BIGINT"), 1_000, 0),
  LARGE_ROWS(List.of("id BIGINT"), 100_000, 0);

  private static final String LETTERS = Orders.letters(1 << 19, new SplittableRandom(1));
  private static final List<String> STATUSES = List.of("NEW", "PAID", "PACKED", "SHIPPED");
  private static final HashFunction HASH = Hashing.murmur3_128();

  final ImmutableList<String> names;
  final String definition;
  private final int noteLength;
  private final int extras;

  Layout(List<String> key, int noteLength, int extras) {
    this.noteLength = noteLength;
    this.extras = extras;
    List<String> columns = new ArrayList<>(Lists.transform(key, column -> column + " NOT NULL"));
    columns.addAll(
        List.of(
            "customer VARCHAR",
            "status VARCHAR",
            "qty INTEGER",
            "total DECIMAL(12,2)",
            "note VARCHAR"));
    for (int i = 0; i < extras; i++) {
      columns.add("extra" + i + (i % 2 == 0 ? " BIGINT" : " VARCHAR"));
    }
    columns.add("stamp BIGINT");
    names =
        ImmutableList.copyOf(
            Lists.transform(
                columns,
                column -> column.substring(0, column.indexOf(' ')).toUpperCase(Locale.ROOT)));
    definition =
        "("
            + String.join(", ", columns)
            + ", CONSTRAINT pk PRIMARY KEY ("
            + String.join(", ", names.subList(0, key.size()))
            + "))";
  }

  /** The same for the same arguments. */
  List<Object> row(long key, long stamp) {
    SplittableRandom random = new SplittableRandom(stamp);
    List<Object> row = new ArrayList<>(names.size());
    switch (this) {
      case TEXT_KEY -> row.add("order/" + HASH.hashLong(key));
      case COMPOSITE_KEY -> Collections.addAll(row, "region-" + key % 20, (int) (key % 365), key);
      default -> row.add(key);
    }
    row.add("customer-" + random.nextInt(10_000));
    row.add(STATUSES.get(random.nextInt(STATUSES.size())));
    row.add(random.nextInt(1, 10));
    row.add(BigDecimal.valueOf(random.nextInt(100, 1_000_000), 2));
    row.add(letters(noteLength, random));
    for (int i = 0; i < extras; i++) {
      row.add(i % 2 == 0 ? (Object) random.nextLong(1_000_000) : letters(12, random));
    }
    row.add(stamp);
    return row;
  }

  private static String letters(int length, SplittableRandom random) {
    int start = random.nextInt(LETTERS.length() - length);
    return LETTERS.substring(start, start + length);
  }
}
