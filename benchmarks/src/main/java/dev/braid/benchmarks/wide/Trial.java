package dev.braid.benchmarks.wide;

import static com.google.common.base.Preconditions.checkState;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.benchmarks.measure.Footprint;
import dev.braid.benchmarks.measure.Jvm;
import dev.braid.benchmarks.measure.Report;
import dev.braid.server.command.Main;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import tools.jackson.databind.json.JsonMapper;

/**
 * One round of a path at one size. It takes either time or memory, because watching memory slows
 * the work. The round that watches memory also checks more thoroughly.
 */
final class Trial {
  /** Sets up, gives its work to the trial, and checks the result. */
  interface Body {
    void run(Trial trial) throws Exception;
  }

  private static final String FOOTPRINT_FILE = "footprint";

  final Site site;
  final Load load;
  final int size;
  private final boolean watched;
  private double microsPerEvent;
  private Footprint footprint = Footprint.NONE;

  Trial(Site site, Load load, int size, boolean watched) {
    this.site = site;
    this.load = load;
    this.size = size;
    this.watched = watched;
  }

  double microsPerEvent() {
    return microsPerEvent;
  }

  Footprint footprint() {
    return footprint;
  }

  Digest digest() {
    return new Digest(load, watched);
  }

  /** The table that has the load in it, for paths that only read. */
  String table() throws Exception {
    return site.shared(load);
  }

  /** A table with the load in it, for a path that changes it. */
  String ownTable() throws Exception {
    String table = site.create(load);
    Writer.PREPARED.write(site.url, table, load, 1);
    return table;
  }

  void measure(long events, Report.Timed work) throws Exception {
    if (watched) {
      try (Footprint.Watch watch = new Footprint.Watch()) {
        work.run();
        footprint = watch.most();
      }
    } else {
      Report.settle();
      microsPerEvent = Report.seconds(work) * 1e6 / events;
    }
  }

  /**
   * Measures the {@code braid} command on the database, with its JVM's start, and gives its output.
   */
  @CanIgnoreReturnValue
  Path command(long events, String command, String... arguments) throws Exception {
    site.close();
    Path output = site.file("output");
    Path memory = site.file("memory");
    List<String> flags = new ArrayList<>(Wide.flags("command"));
    flags.add("-XX:+UseSerialGC");
    flags.add("-D" + FOOTPRINT_FILE + "=" + memory);
    ProcessBuilder jvm =
        Jvm.of(flags, watched ? WatchedCommand.class : Main.class, command, site.url);
    Collections.addAll(jvm.command(), arguments);
    jvm.redirectOutput(output.toFile());
    microsPerEvent =
        Report.seconds(() -> checkState(jvm.start().waitFor() == 0, "The command failed."))
            * 1e6
            / events;
    if (watched) {
      footprint = JsonMapper.shared().readValue(memory, Footprint.class);
    }
    return output;
  }

  /** The command, which leaves its footprint in a file. */
  public static final class WatchedCommand {
    private WatchedCommand() {}

    public static void main(String[] arguments) {
      Footprint.Watch watch = new Footprint.Watch();
      Path file = Path.of(System.getProperty(FOOTPRINT_FILE));
      Runtime.getRuntime()
          .addShutdownHook(new Thread(() -> JsonMapper.shared().writeValue(file, watch.most())));
      Main.main(arguments);
    }
  }
}
