package dev.braid.benchmarks.wide;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Longs;
import dev.braid.core.Start;
import dev.braid.core.jdbc.Sql;
import dev.braid.engine.jdbc.BraidDataSource;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Paths that read a load's events, or the rows that it left, with every column. */
final class Reading {
  private Reading() {}

  private interface Into {
    void read(String table, Digest digest) throws Exception;
  }

  /** Reads each write from a stamp on. */
  private static void read(Trial trial, int from, Into reading) throws Exception {
    String table = trial.table();
    Digest digest = trial.digest();
    trial.measure(trial.load.events() - from, () -> reading.read(table, digest));
    digest.requireFrom(from);
  }

  private static ChangeStream stream(Braid braid, String table) {
    return braid.stream(table + "_cdc").untilNow();
  }

  static void events(Trial trial) throws Exception {
    events(trial, trial.site.braid());
  }

  private static void events(Trial trial, Braid braid) throws Exception {
    read(
        trial,
        0,
        (table, digest) -> stream(braid, table).events().doOnNext(digest::add).blockLast());
  }

  static void overHttp(Trial trial) throws Exception {
    try (Braid braid = Braid.connect(trial.site.served())) {
      events(trial, braid);
    }
  }

  static void throughSql(Trial trial) throws Exception {
    try (Braid braid = Braid.connect(new BraidDataSource(trial.site.open()))) {
      events(trial, braid);
    }
  }

  static void process(Trial trial) throws Exception {
    read(trial, 0, (table, digest) -> group(trial.site, table, digest).block());
  }

  /** As many groups as the size says read side by side. */
  static void groups(Trial trial) throws Exception {
    String table = trial.table();
    List<Digest> digests = Stream.generate(trial::digest).limit(trial.size).toList();
    trial.measure(
        (long) trial.size * trial.load.events(),
        () ->
            Mono.when(digests.stream().map(digest -> group(trial.site, table, digest)).toList())
                .block());
    digests.forEach(digest -> digest.requireFrom(0));
  }

  private static Mono<Void> group(Site site, String table, Digest digest) {
    return stream(site.braid(), table)
        .group(site.name())
        .process(event -> Mono.fromRunnable(() -> digest.add(event)))
        .run();
  }

  static void snapshot(Trial trial) throws Exception {
    read(
        trial,
        trial.load.firstStanding(),
        (table, digest) ->
            stream(trial.site.braid(), table)
                .from(Start.snapshot())
                .events()
                .doOnNext(digest::add)
                .blockLast());
  }

  static void select(Trial trial) throws Exception {
    select(trial, trial.site.open());
  }

  static void selectOverHttp(Trial trial) throws Exception {
    select(trial, "jdbc:braid:" + trial.site.served());
  }

  private static void select(Trial trial, String url) throws Exception {
    read(
        trial,
        trial.load.firstStanding(),
        (table, digest) -> {
          Object[] values = new Object[trial.load.layout().names.size()];
          try (Sql sql = Sql.open(new BraidDataSource(url));
              PreparedStatement query = sql.prepare("SELECT * FROM " + table);
              ResultSet rows = query.executeQuery()) {
            while (rows.next()) {
              for (int i = 0; i < values.length; i++) {
                values[i] = rows.getObject(i + 1);
              }
              digest.add(Arrays.asList(values));
            }
          }
        });
  }

  /** Ten thousand keys are looked up, however many the table has. */
  static void lookUp(Trial trial) throws Exception {
    Load load = trial.load;
    String table = trial.table();
    int count = Math.min(load.keys(), 10_000);
    trial.measure(
        count,
        () -> {
          try (Sql sql = trial.site.sql();
              PreparedStatement query =
                  sql.prepare("SELECT stamp FROM " + table + " WHERE id = ?")) {
            for (int stamp = load.events() - count; stamp < load.events(); stamp++) {
              query.setLong(1, load.key(stamp));
              try (ResultSet row = query.executeQuery()) {
                checkState(row.next() && row.getLong(1) == stamp, "A row is wrong.");
              }
            }
          }
        });
  }

  /** A query that lists the events, with the row after each as JSON in a column. */
  static Trial.Body listed(String query, String column) {
    return trial -> {
      String table = trial.table();
      LongSummaryStatistics stamps = new LongSummaryStatistics();
      trial.measure(
          trial.load.events(),
          () -> {
            try (Sql sql = trial.site.sql();
                PreparedStatement statement = sql.prepare(query.replace("%s", table));
                ResultSet rows = statement.executeQuery()) {
              while (rows.next()) {
                stamps.accept(requireNonNull(lastNumber(rows.getString(column))));
              }
            }
          });
      requireStamps(trial, 0, stamps);
    };
  }

  static void selectByPost(Trial trial) throws Exception {
    read(
        trial,
        trial.load.firstStanding(),
        (table, digest) -> {
          try (InputStream reply = trial.site.post("SELECT * FROM " + table, List.of());
              JsonParser json = JsonMapper.shared().createParser(reply)) {
            while (!"rows".equals(json.nextName())) {
              checkState(json.hasCurrentToken(), "The reply has no rows.");
            }
            json.nextToken();
            while (json.nextToken() == JsonToken.START_ARRAY) {
              digest.add(json.<JsonNode>readValueAsTree());
            }
          }
        });
  }

  /** Pages of 1,000, each of which commits the one before. */
  static void poll(Trial trial) throws Exception {
    read(
        trial,
        0,
        (table, digest) -> {
          String next = "/v1/streams/" + table + "_cdc/poll?limit=1000&group=" + trial.site.name();
          for (boolean more = true; more; ) {
            try (InputStream reply = trial.site.get(next)) {
              JsonNode page = JsonMapper.shared().readTree(reply);
              page.path("events").forEach(event -> digest.add(event.path("after")));
              next = page.path("next").asString();
              more = !page.path("events").isEmpty();
            }
          }
        });
  }

  static void tailJson(Trial trial) throws Exception {
    Path output =
        trial.command(trial.load.events(), "tail", trial.table() + "_cdc", "--until-now", "--json");
    Digest digest = trial.digest();
    try (Stream<String> lines = Files.lines(output)) {
      lines.forEach(line -> digest.add(JsonMapper.shared().readTree(line).path("after")));
    }
    digest.requireFrom(0);
  }

  static void tail(Trial trial) throws Exception {
    requireStamps(
        trial,
        0,
        trial.command(trial.load.events(), "tail", trial.table() + "_cdc", "--until-now"));
  }

  static void selectByCommand(Trial trial) throws Exception {
    requireStamps(
        trial,
        trial.load.firstStanding(),
        trial.command(trial.load.keys(), "sql", "-e", "SELECT * FROM " + trial.table()));
  }

  private static void requireStamps(Trial trial, int from, Path output) throws IOException {
    try (Stream<String> lines = Files.lines(output)) {
      requireStamps(
          trial,
          from,
          lines
              .map(Reading::lastNumber)
              .filter(Objects::nonNull)
              .mapToLong(Long::longValue)
              .summaryStatistics());
    }
  }

  private static void requireStamps(Trial trial, int from, LongSummaryStatistics stamps) {
    int end = trial.load.events();
    checkState(
        stamps.getCount() == end - from && stamps.getSum() == LongStream.range(from, end).sum(),
        "Rows are missing or repeated.");
  }

  /** A row ends with its stamp, as text and as JSON. A line that is no row gives null. */
  private static @Nullable Long lastNumber(String row) {
    String text = CharMatcher.is('}').trimTrailingFrom(row);
    return Longs.tryParse(
        text.substring(CharMatcher.inRange('0', '9').negate().lastIndexIn(text) + 1));
  }

  static void lineage(Trial trial) throws Exception {
    Path output = trial.command(trial.size, "lineage", trial.table() + "_cdc");
    try (Stream<String> lines = Files.lines(output)) {
      long steps =
          lines.filter(line -> line.contains("  split  ") || line.contains("  merge  ")).count();
      int partitions = Upkeep.partitions(stream(trial.site.braid(), trial.table()));
      checkState(
          steps >= trial.size && partitions == 1 + (3 * steps + 1) / 2,
          "The drawing has %s steps.",
          steps);
    }
  }
}
