package dev.braid.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Runs each benchmark in a JVM of its own, with its own heap limit and a new database on disk. */
public final class Benchmarks {
  private interface Body {
    void run(String url) throws Exception;
  }

  /** The stages share a database, and only the last has the heap limit. */
  private record Benchmark(String heap, List<Body> stages) {
    Benchmark(String heap, Body... stages) {
      this(heap, List.of(stages));
    }
  }

  private static final Map<String, Benchmark> ALL =
      ImmutableMap.<String, Benchmark>builder()
          .put("catch-up", new Benchmark("1g", CatchUp::run))
          .put("partitions", new Benchmark("1g", CatchUp::overPartitions))
          .put("listener", new Benchmark("1g", Listeners::run))
          .put("writes", new Benchmark("1g", Writes::run))
          .put("views", new Benchmark("256m", ViewGroups::run))
          .put("http-catch-up", new Benchmark("1g", OverHttp::catchUp))
          .put("http-writes", new Benchmark("1g", OverHttp::writes))
          .put("sse-clients", new Benchmark("1g", OverHttp::liveClients))
          .put("latency", new Benchmark("1g", Live::latency))
          .put("idle", new Benchmark("1g", Live::idle))
          .put("handover", new Benchmark("1g", Live::handover))
          .put("first-event", new Benchmark("1g", Live::firstEvent))
          .put("long-stream", new Benchmark("256m", SmallHeap::longStream))
          .put(
              "large-transaction",
              new Benchmark(
                  "128m", SmallHeap::writeLargeTransaction, SmallHeap::readLargeTransaction))
          .buildOrThrow();

  private Benchmarks() {}

  public static void main(String[] arguments) throws Exception {
    if (arguments.length == 4 && arguments[0].equals("--stage")) {
      requireNonNull(ALL.get(arguments[1]))
          .stages
          .get(Integer.parseInt(arguments[2]))
          .run(arguments[3]);
      return;
    }
    Collection<String> names = arguments.length == 0 ? ALL.keySet() : List.of(arguments);
    if (!ALL.keySet().containsAll(names)) {
      System.err.println("The benchmarks are " + ALL.keySet() + ".");
      System.exit(2);
    }
    Report.header();
    for (String name : names) {
      fork(name, requireNonNull(ALL.get(name)));
    }
  }

  private static void fork(String name, Benchmark benchmark)
      throws IOException, InterruptedException {
    Path directory = Files.createTempDirectory("braid-benchmark");
    try {
      for (int stage = 0; stage < benchmark.stages.size(); stage++) {
        String heap = stage == benchmark.stages.size() - 1 ? benchmark.heap : "2g";
        Process process =
            new ProcessBuilder(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-Xmx" + heap,
                    "-cp",
                    System.getProperty("java.class.path"),
                    Benchmarks.class.getName(),
                    "--stage",
                    name,
                    String.valueOf(stage),
                    "jdbc:braid:file:" + directory.resolve("data"))
                .inheritIO()
                .start();
        checkState(process.waitFor() == 0, "The benchmark %s failed.", name);
      }
    } finally {
      MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }
}
