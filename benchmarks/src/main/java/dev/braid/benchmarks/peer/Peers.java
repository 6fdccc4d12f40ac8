package dev.braid.benchmarks.peer;

import com.google.common.base.Functions;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.braid.benchmarks.measure.Options;
import dev.braid.benchmarks.measure.Report;
import dev.braid.benchmarks.measure.Samples;
import dev.braid.benchmarks.path.CatchUp;
import dev.braid.benchmarks.path.FirstEvent;
import dev.braid.benchmarks.path.Idle;
import dev.braid.benchmarks.path.Latency;
import dev.braid.benchmarks.workload.Orders;
import dev.braid.benchmarks.workload.Served;
import dev.braid.engine.jdbc.BraidDataSource;
import dev.braid.reactor.Braid;
import dev.braid.reactor.ChangeStream;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;

/** Gives Braid and the peer the same work, in turns, and holds the results to the targets. */
public final class Peers {
  public static final List<String> COLUMNS = Target.COLUMNS;

  private static final int EVENTS = Report.scaled(1_000_000);

  /** One of Braid's paths, and how it should compare with the peer's. */
  private record Row(String path, Target target, Callable<Double> sample) {}

  /** A table of each contender, each in a database of its own. */
  private record Tables(
      Orders peer, Orders local, Orders remote, Orders plainPeer, Orders uncaptured)
      implements AutoCloseable {
    List<Orders> all() {
      return List.of(peer, local, remote, plainPeer, uncaptured);
    }

    @Override
    public void close() throws SQLException {
      for (Orders orders : all()) {
        orders.drop();
        orders.close();
      }
    }
  }

  private record Contenders(
      String url,
      Served served,
      Debezium debezium,
      Debezium plain,
      Braid inProcess,
      Braid overHttp,
      Braid throughSql) {
    Tables tables(String name, int partitions) throws SQLException {
      return new Tables(
          debezium.orders(name, true),
          new Orders(url, name, true, partitions),
          new Orders(served.jdbcUrl(), name, true, partitions),
          plain.orders(name, false),
          new Orders(url + "-uncaptured", name, false, partitions));
    }
  }

  private Peers() {}

  /** Latency goes first: no compaction or vacuum is left over then, and it warms the rest up. */
  public static void run(String url) throws Exception {
    try (Debezium debezium = new Debezium();
        Debezium plain = new Debezium();
        Served served = new Served(url);
        Braid inProcess = Braid.connect(url);
        Braid overHttp = Braid.connect(served.url);
        Braid throughSql = Braid.connect(new BraidDataSource(url))) {
      Contenders all =
          new Contenders(url, served, debezium, plain, inProcess, overHttp, throughSql);
      List<List<String>> latency;
      try (Tables tables = all.tables("live", Latency.PARTITIONS)) {
        latency = latency(all, tables);
      }
      try (Tables tables = all.tables("warm_up", 1)) {
        for (Orders orders : tables.all()) {
          orders.write(EVENTS / 10);
        }
      }
      try (Tables tables = all.tables("orders", 1)) {
        String slot = debezium.slot();
        List<List<String>> writes = writes(tables);
        Iterables.concat(catchUp(all, tables, slot), writes, latency).forEach(Report::line);
      }
    }
  }

  /** Each round writes a part of the stream that is read afterwards. */
  private static List<List<String>> writes(Tables tables) throws Exception {
    int rounds = Options.rounds(Report.ROUNDS);
    int rows = EVENTS / rounds;
    Function<Orders, Samples> rate =
        Functions.forMap(
            Report.sample(
                Maps.toMap(
                    tables.all(), orders -> () -> rows / Report.seconds(() -> orders.write(rows))),
                rounds));
    for (Orders orders : tables.all()) {
      orders.requireStored();
    }
    Samples peer = rate.apply(tables.peer);
    Samples local = rate.apply(tables.local);
    return List.of(
        Target.atLeast(3).compare("durable JDBC writes with capture on", "rows/s", local, peer),
        Target.NONE.compare(
            "the same, beside PostgreSQL with no batch rewriting",
            "rows/s",
            local,
            rate.apply(tables.plainPeer)),
        Target.atLeast(0.7)
            .compare(
                "the same, beside Braid with capture off",
                "rows/s",
                local,
                rate.apply(tables.uncaptured)),
        Target.NONE.compare(
            "durable JDBC writes over HTTP", "rows/s", rate.apply(tables.remote), peer));
  }

  private static List<List<String>> catchUp(Contenders all, Tables tables, String slot)
      throws Exception {
    Orders local = tables.local;
    ChangeStream stream = all.inProcess.stream(local.stream).untilNow();
    ChangeStream remote = all.overHttp.stream(tables.remote.stream).untilNow();
    ChangeStream polled = all.throughSql.stream(local.stream).untilNow();
    return compare(
        "events/s",
        1,
        CatchUp.checked(tables.peer, tally -> all.debezium.catchUp(tables.peer, slot, tally)),
        new Row(
            "`events()` in process",
            Target.atLeast(30),
            CatchUp.rate(local, tally -> CatchUp.events(stream, tally))),
        new Row(
            "`process()` with checkpoints",
            Target.atLeast(15),
            CatchUp.rate(local, tally -> CatchUp.process(stream, tally))),
        new Row(
            "`transactions()`",
            Target.atLeast(20),
            CatchUp.rate(local, tally -> CatchUp.transactions(stream, tally))),
        new Row(
            "`events()` over HTTP",
            Target.atLeast(10),
            CatchUp.rate(tables.remote, tally -> CatchUp.events(remote, tally))),
        new Row(
            "`events()` through SQL",
            Target.atLeast(4),
            CatchUp.rate(local, tally -> CatchUp.events(polled, tally))));
  }

  private static List<List<String>> latency(Contenders all, Tables tables) throws Exception {
    return compare(
        "ms",
        Latency.WARM_UPS,
        Latency.p99(tables.peer, all.debezium.follower(tables.peer)),
        new Row(
            "commit to consumer in process, p99",
            Target.atMost(0.25),
            Latency.p99(tables.local, Latency.events(all.inProcess.stream(tables.local.stream)))),
        new Row(
            "commit to consumer over HTTP, p99",
            Target.atMost(0.5),
            Latency.p99(tables.remote, Latency.events(all.overHttp.stream(tables.remote.stream)))));
  }

  private static List<List<String>> compare(
      String unit, int warmUps, Callable<Double> peer, Row... rows) throws Exception {
    List<Callable<Double>> paths =
        Stream.concat(Stream.of(peer), Stream.of(rows).map(Row::sample)).toList();
    Function<Callable<Double>, Samples> samples =
        Functions.forMap(Report.inTurn(Maps.toMap(paths, path -> path), warmUps));
    return Stream.of(rows)
        .map(
            row ->
                row.target.compare(row.path, unit, samples.apply(row.sample), samples.apply(peer)))
        .toList();
  }

  public static void firstEvent(String url) throws Exception {
    Target.under(1, "a new JVM to its first event", "s", FirstEvent.measure(url));
  }

  public static void idleEvents(String url) throws Exception {
    Target.under(
        1, "idle `events()`, 1,000 partitions", "% of a core", Idle.events(url + "-events"));
  }

  public static void idleWorker(String url) throws Exception {
    Target.under(
        1, "an idle worker, 1,000 partitions", "% of a core", Idle.worker(url + "-worker"));
  }
}
