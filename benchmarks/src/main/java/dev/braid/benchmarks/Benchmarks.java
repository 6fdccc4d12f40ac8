package dev.braid.benchmarks;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableMap;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.braid.benchmarks.delivery.ToBinlog;
import dev.braid.benchmarks.delivery.ToKafka;
import dev.braid.benchmarks.delivery.Webhooks;
import dev.braid.benchmarks.measure.Jvm;
import dev.braid.benchmarks.measure.Options;
import dev.braid.benchmarks.measure.Report;
import dev.braid.benchmarks.path.CatchUp;
import dev.braid.benchmarks.path.Handover;
import dev.braid.benchmarks.path.Latency;
import dev.braid.benchmarks.path.Listeners;
import dev.braid.benchmarks.path.OverHttp;
import dev.braid.benchmarks.path.SmallHeap;
import dev.braid.benchmarks.path.ViewGroups;
import dev.braid.benchmarks.path.Writes;
import dev.braid.benchmarks.peer.Peers;
import dev.braid.benchmarks.wide.Wide;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs each benchmark in a JVM of its own, with its own heap limit and a new database on disk. */
@Command(name = "benchmarks/run", sortOptions = false, usageHelpWidth = 100)
public final class Benchmarks implements Callable<Integer> {
  private interface Body {
    void run(String url) throws Exception;
  }

  /** The stages share a database, and only the last has the heap limit. */
  private record Benchmark(List<String> columns, List<String> flags, List<Body> stages) {
    Benchmark(String heap, Body... stages) {
      this(Report.COLUMNS, heap, stages);
    }

    Benchmark(List<String> columns, String heap, Body... stages) {
      this(columns, List.of("-Xmx" + heap), List.of(stages));
    }
  }

  private static final Map<String, Benchmark> ALL =
      ImmutableMap.<String, Benchmark>builder()
          .put("peers/stream", new Benchmark(Peers.COLUMNS, "2g", Peers::run))
          .put("peers/first-event", new Benchmark(Peers.COLUMNS, "1g", Peers::firstEvent))
          .put(
              "peers/idle",
              new Benchmark(Peers.COLUMNS, "1g", Peers::idleEvents, Peers::idleWorker))
          .put("catch-up", new Benchmark("1g", CatchUp::run))
          .put("partitions", new Benchmark("1g", CatchUp::overPartitions))
          .put("listener", new Benchmark("1g", Listeners::run))
          .put("writes", new Benchmark("1g", Writes::run))
          .put("views", new Benchmark("256m", ViewGroups::run))
          .put("http-catch-up", new Benchmark("1g", OverHttp::catchUp))
          .put("http-writes", new Benchmark("1g", OverHttp::writes))
          .put("sse-clients", new Benchmark("1g", OverHttp::liveClients))
          .put("kafka", new Benchmark("3g", ToKafka::run))
          .put("webhook", new Benchmark("1g", Webhooks::run))
          .put("latency", new Benchmark("1g", Latency::run))
          .put("handover", new Benchmark("1g", Handover::run))
          .put("binlog", new Benchmark("1g", ToBinlog::run))
          .put("long-stream", new Benchmark("256m", SmallHeap::longStream))
          .put(
              "large-transaction",
              new Benchmark(
                  "128m", SmallHeap::writeLargeTransaction, SmallHeap::readLargeTransaction))
          .putAll(wide())
          .buildOrThrow();

  @Parameters(
      paramLabel = "NAME",
      description =
          "A benchmark, or what comes before a slash in the names of several. All by default.")
  private List<String> names = List.of();

  @Option(
      names = "--scale",
      paramLabel = "FACTOR",
      description = "Multiplies the sizes, such as by 0.1. The rows' labels stay as they are.")
  void scale(double factor) {
    Options.set("scale", factor);
  }

  @Option(names = "--rounds", paramLabel = "N", description = "How many rounds count.")
  void rounds(int rounds) {
    Options.set("rounds", Math.max(1, rounds));
  }

  @Option(
      names = "--only",
      paramLabel = "TEXT",
      description = "Of the wide set, runs only the paths with this in their names.")
  void only(String text) {
    Options.set("only", text);
  }

  @Option(
      names = "--profile",
      paramLabel = "DIR",
      description = "Has each JVM write a JFR recording there.")
  void profile(Path directory) {
    Options.set("profile", directory.toAbsolutePath());
  }

  @Option(names = "--help", usageHelp = true, description = "Shows this.")
  boolean help;

  private Benchmarks() {}

  private static Map<String, Benchmark> wide() {
    Map<String, Benchmark> suites = new LinkedHashMap<>();
    for (String suite : Wide.suites()) {
      suites.put(
          "wide/" + suite,
          new Benchmark(Wide.COLUMNS, Wide.flags(suite), List.of(url -> Wide.run(suite, url))));
    }
    return suites;
  }

  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  private static CommandLine commandLine() {
    CommandLine line = new CommandLine(new Benchmarks());
    line.getCommandSpec()
        .usageMessage()
        .footer("%nThe benchmarks: " + String.join(", ", ALL.keySet()));
    return line;
  }

  @Override
  public Integer call() throws Exception {
    Set<String> chosen = new LinkedHashSet<>(names.isEmpty() ? ALL.keySet() : Set.of());
    for (String name : names) {
      List<String> found =
          ALL.keySet().stream().filter(known -> (known + "/").startsWith(name + "/")).toList();
      if (found.isEmpty()) {
        throw new CommandLine.ParameterException(
            commandLine(), "There is no benchmark " + name + ".");
      }
      chosen.addAll(found);
    }
    List<String> columns = List.of();
    List<String> failed = new ArrayList<>();
    for (String name : chosen) {
      Benchmark benchmark = requireNonNull(ALL.get(name));
      if (!benchmark.columns.equals(columns)) {
        columns = benchmark.columns;
        Report.header(columns);
      }
      if (!fork(name, benchmark)) {
        failed.add(name);
      }
    }
    failed.forEach(name -> System.err.println("The benchmark " + name + " failed."));
    return failed.isEmpty() ? 0 : 1;
  }

  private static boolean fork(String name, Benchmark benchmark)
      throws IOException, InterruptedException {
    Path directory = Files.createTempDirectory("braid-benchmark");
    String url = "jdbc:braid:file:" + directory.resolve("data");
    Options.set("name", name.replace('/', '-'));
    try {
      for (int stage = 0; stage < benchmark.stages.size(); stage++) {
        List<String> flags =
            stage == benchmark.stages.size() - 1 ? benchmark.flags : List.of("-Xmx2g");
        ProcessBuilder jvm = Jvm.of(flags, Stage.class, name, String.valueOf(stage), url);
        if (jvm.inheritIO().start().waitFor() != 0) {
          return false;
        }
      }
      return true;
    } finally {
      MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  /** Takes a benchmark's name, a stage's number and the database's URL. */
  public static final class Stage {
    private Stage() {}

    public static void main(String[] arguments) throws Exception {
      // A thread that a failed benchmark leaves behind must not keep its JVM alive.
      Thread.currentThread()
          .setUncaughtExceptionHandler(
              (thread, failure) -> {
                System.err.print(Throwables.getStackTraceAsString(failure));
                System.exit(1);
              });
      requireNonNull(ALL.get(arguments[0]))
          .stages
          .get(Integer.parseInt(arguments[1]))
          .run(arguments[2]);
      System.exit(0);
    }
  }
}
