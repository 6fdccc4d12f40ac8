package dev.braid.benchmarks.wide;

import static dev.braid.benchmarks.wide.Layout.COMPOSITE_KEY;
import static dev.braid.benchmarks.wide.Layout.HUNDRED_COLUMNS;
import static dev.braid.benchmarks.wide.Layout.KILOBYTE_ROWS;
import static dev.braid.benchmarks.wide.Layout.LARGE_ROWS;
import static dev.braid.benchmarks.wide.Layout.ORDERS;
import static dev.braid.benchmarks.wide.Layout.TEXT_KEY;

import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * What the wide set measures. The cases of one suite share a JVM, and the tables that they read.
 */
final class Cases {
  private static final Trial.Body BATCHES = Writing.jdbc(Writer.PREPARED, 1);

  private Cases() {}

  static Map<String, List<Case>> suites() {
    return ImmutableMap.<String, List<Case>>builder()
        .put("commits", commits())
        .put("statements", statements())
        .put("readers", readers())
        .put("command", command())
        .put("columns", layout("100 columns", HUNDRED_COLUMNS, 2_000))
        .put("large-rows", layout("100 KB rows", LARGE_ROWS, 100))
        .put("keys", keys())
        .put("partitions", partitions())
        .put("lineage", lineage())
        .put(
            "groups",
            List.of(
                new Case(
                    "groups side by side",
                    10,
                    "groups",
                    groups -> Load.orders(10_000),
                    Reading::groups)))
        .put("upkeep", upkeep())
        .put(Wide.BEYOND_HEAP, beyondHeap())
        .buildOrThrow();
  }

  private static List<Case> commits() {
    return List.of(
        new Case("single rows, 1 writer", 200, Load::singleRows, BATCHES),
        new Case(
            "single rows, 32 writers", 2_000, Load::singleRows, Writing.jdbc(Writer.PREPARED, 32)),
        new Case(
            "single rows, 32 writers over HTTP", 500, Load::singleRows, Writing.jdbcOverHttp(32)),
        new Case("single rows by `POST /v1/sql`", 100, Load::singleRows, Writing::post),
        new Case("one hot key, 32 writers adding to it", 200, Load::hotKey, Writing.counter(32)),
        new Case("one hot key, `process()`", 1_000, Load::hotKey, Reading::process));
  }

  private static List<Case> statements() {
    return List.of(
        new Case("prepared batches", 10_000, Load::orders, BATCHES),
        new Case("prepared batches over HTTP", 5_000, Load::orders, Writing.jdbcOverHttp(1)),
        new Case(
            "literal SQL, a row to a statement",
            5_000,
            Load::orders,
            Writing.jdbc(Writer.LITERAL, 1)),
        new Case(
            "literal SQL, 100 rows to a statement",
            5_000,
            Load::orders,
            Writing.jdbc(Writer.LITERAL_ROWS, 1)));
  }

  private static List<Case> readers() {
    return List.of(
        new Case("`events()`", 20_000, Load::orders, Reading::events),
        new Case("`process()`", 20_000, Load::orders, Reading::process),
        new Case("`events()` over HTTP", 20_000, Load::orders, Reading::overHttp),
        new Case("long-poll, with its JSON parsed", 20_000, Load::orders, Reading::poll),
        new Case(
            "`SHOW CHANGES`", 20_000, Load::orders, Reading.listed("SHOW CHANGES FOR %s", "AFTER")),
        new Case(
            "a query on a CDC object",
            20_000,
            Load::orders,
            Reading.listed("SELECT /*+ CDC_INCLUDE(POST) */ * FROM %s_cdc", "CDC JSON")),
        new Case("`SELECT` by key", 10_000, "rows", Cases::updatedRows, Reading::lookUp),
        new Case("a snapshot", 10_000, "rows", Cases::updatedRows, Reading::snapshot),
        new Case("`SELECT *`", 10_000, "rows", Cases::updatedRows, Reading::select),
        new Case(
            "`SELECT *` over HTTP", 10_000, "rows", Cases::updatedRows, Reading::selectOverHttp),
        new Case(
            "`SELECT *` by `POST /v1/sql`",
            10_000,
            "rows",
            Cases::updatedRows,
            Reading::selectByPost),
        new Case("a view with 4 groups", 20_000, Load::orders, Upkeep.view("status")),
        new Case("a view with a group for each key", 20_000, Load::orders, Upkeep.view("id")));
  }

  private static List<Case> command() {
    return List.of(
        new Case("`braid tail`", 20_000, Load::orders, Reading::tail),
        new Case("`braid tail --json`", 20_000, Load::orders, Reading::tailJson),
        new Case(
            "`braid sql -e 'SELECT *'`",
            10_000,
            "rows",
            Cases::updatedRows,
            Reading::selectByCommand),
        new Case("`braid sql -f`, a row to a statement", 300, Load::singleRows, Writing::script),
        new Case("`braid sql -f`, 100 rows to a statement", 5_000, Load::orders, Writing::script));
  }

  private static List<Case> layout(String name, Layout layout, int events) {
    IntFunction<Load> load = size -> Load.of(layout, size);
    return List.of(
        new Case(name + ", prepared batches", events, load, BATCHES),
        new Case(name + ", literal SQL", events / 4, load, Writing.jdbc(Writer.LITERAL, 1)),
        new Case(name + ", `events()`", events, load, Reading::events),
        new Case(name + ", `events()` over HTTP", events, load, Reading::overHttp),
        new Case(name + ", `events()` through SQL", events, load, Reading::throughSql));
  }

  private static List<Case> keys() {
    return List.of(
        new Case("string keys, prepared batches", 10_000, size -> Load.of(TEXT_KEY, size), BATCHES),
        new Case(
            "string keys, `process()`", 10_000, size -> Load.of(TEXT_KEY, size), Reading::process),
        new Case(
            "composite keys, prepared batches",
            10_000,
            size -> Load.of(COMPOSITE_KEY, size),
            BATCHES),
        new Case(
            "composite keys, `process()`",
            10_000,
            size -> Load.of(COMPOSITE_KEY, size),
            Reading::process));
  }

  private static List<Case> partitions() {
    return List.of(
        new Case(
            "many partitions, prepared batches", 1_000, "partitions", Load::partitions, BATCHES),
        new Case(
            "many partitions, `events()`", 1_000, "partitions", Load::partitions, Reading::events),
        new Case(
            "many partitions, `process()`",
            1_000,
            "partitions",
            Load::partitions,
            Reading::process));
  }

  private static List<Case> lineage() {
    return List.of(
        new Case("a deep lineage, `events()`", 1_000, "deep", Load::lineage, Reading::events),
        new Case("a deep lineage, `process()`", 1_000, "deep", Load::lineage, Reading::process),
        new Case(
            "a deep lineage, a step of `braid lineage`",
            1_000,
            "deep",
            Load::lineage,
            Reading::lineage),
        new Case(
            "a deep lineage, a new step to a worker",
            1_000,
            "deep",
            Load::lineage,
            Upkeep::reshaping));
  }

  private static List<Case> upkeep() {
    IntFunction<Load> rows = size -> Load.inserts(ORDERS, size);
    Function<Load, String> compacted = load -> "COMPACTION = 'key'";
    return List.of(
        new Case("a TTL sweep", 5_000, "rows", rows, Upkeep::expiry),
        new Case("a backfill", 5_000, "rows", rows, Upkeep::backfill),
        new Case("`UPDATE` of all rows", 5_000, "rows", rows, Upkeep::updateAll),
        new Case("`DELETE` of all rows", 5_000, "rows", rows, Upkeep::deleteAll),
        new Case(
            "writing to a compacted stream", 10_000, Load::orders, Upkeep.writeThrough(compacted)),
        new Case("reading a compacted stream", 10_000, Load::orders, Upkeep.readThrough(compacted)),
        new Case(
            "writing to a stream with `MAX_EVENTS`",
            10_000,
            Load::orders,
            Upkeep.writeThrough(load -> "MAX_EVENTS = " + load.keys())));
  }

  /** The table is as large as the heap, and then ten times that. */
  private static List<Case> beyondHeap() {
    IntFunction<Load> rows = size -> Load.inserts(KILOBYTE_ROWS, size);
    return List.of(
        new Case("1 KB rows in a 32 MB heap, `process()`", 32_000, rows, Reading::process),
        new Case("1 KB rows in a 32 MB heap, a snapshot", 32_000, "rows", rows, Reading::snapshot),
        new Case("1 KB rows in a 32 MB heap, `SELECT *`", 32_000, "rows", rows, Reading::select));
  }

  private static Load updatedRows(int rows) {
    return Load.orders(2 * rows);
  }
}
