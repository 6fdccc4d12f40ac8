package dev.braid.benchmarks.wide;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Lists;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.util.concurrent.atomic.AtomicLong;
import tools.jackson.databind.json.JsonMapper;

/** Paths that write to a new table, whose events must then be those of the load. */
final class Writing {
  private Writing() {}

  static Trial.Body jdbc(Writer writer, int writers) {
    return trial ->
        write(
            trial,
            table ->
                trial.measure(
                    trial.load.events(),
                    () -> writer.write(trial.site.url, table, trial.load, writers)));
  }

  static Trial.Body jdbcOverHttp(int writers) {
    return trial -> {
      String url = "jdbc:braid:" + trial.site.served();
      write(
          trial,
          table ->
              trial.measure(
                  trial.load.events(),
                  () -> Writer.PREPARED.write(url, table, trial.load, writers)));
    };
  }

  static void post(Trial trial) throws Exception {
    Load load = trial.load;
    write(
        trial,
        table ->
            trial.measure(
                load.events(),
                () -> {
                  for (int stamp = 0; stamp < load.events(); stamp++) {
                    try (InputStream reply =
                        trial.site.post(Writer.prepared(table, load), load.row(stamp))) {
                      checkState(
                          JsonMapper.shared().readTree(reply).path("update_count").asInt() == 1,
                          "No row was written.");
                    }
                  }
                }));
  }

  static void script(Trial trial) throws Exception {
    Load load = trial.load;
    write(
        trial,
        table -> {
          Path script = trial.site.file("script.sql");
          Files.write(
              script,
              Lists.transform(
                  ContiguousSet.closedOpen(0, load.commits()).asList(),
                  commit -> Writer.literal(table, load.commit(commit)) + ";"));
          trial.command(load.events(), "sql", "-f", script.toString());
        });
  }

  private interface ToTable {
    void write(String table) throws Exception;
  }

  private static void write(Trial trial, ToTable writing) throws Exception {
    String table = trial.site.create(trial.load);
    writing.write(table);
    Digest read = trial.digest();
    trial.site.braid().stream(table + "_cdc").untilNow().events().doOnNext(read::add).blockLast();
    read.requireFrom(0);
    trial.site.execute("DROP TABLE " + table);
  }

  /** Writers add to one counter, whose events must then count up. */
  static Trial.Body counter(int writers) {
    return trial -> {
      String table = trial.site.name();
      trial.site.execute(
          "CREATE TABLE " + table + " (id BIGINT PRIMARY KEY, hits BIGINT)",
          "INSERT INTO " + table + " VALUES (1, 0)",
          "CREATE CDC " + table + "_cdc ON " + table);
      trial.measure(
          trial.size,
          () ->
              Writer.concurrently(
                  trial.site.url,
                  writers,
                  (sql, writer) -> {
                    try (PreparedStatement add =
                        sql.prepare("UPDATE " + table + " SET hits = hits + 1 WHERE id = 1")) {
                      for (int i = writer; i < trial.size; i += writers) {
                        add.executeUpdate();
                      }
                    }
                  }));
      AtomicLong hits = new AtomicLong();
      trial.site.braid().stream(table + "_cdc")
          .untilNow()
          .events()
          .doOnNext(
              event ->
                  checkState(
                      requireNonNull(event.after()).getLong("hits") == hits.incrementAndGet(),
                      "An update is out of place."))
          .blockLast();
      checkState(hits.get() == trial.size, "Updates were lost.");
    };
  }
}
