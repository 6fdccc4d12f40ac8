package dev.braid.benchmarks.soak;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.braid.benchmarks.measure.Jvm;
import dev.braid.server.command.Main;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.json.JsonMapper;

/** A JVM with nothing but Braid in it, which answers each line of input with its state. */
final class Subject implements AutoCloseable {
  record State(Vitals vitals, List<Ledger.Total> totals) {}

  private static final List<String> FLAGS =
      List.of(
          "-Xms192m",
          "-Xmx192m",
          "-XX:+AlwaysPreTouch",
          "-XX:+UseSerialGC",
          // Most full collections would leave dead objects in place, and count them.
          "-XX:MarkSweepAlwaysCompactCount=1",
          "-XX:TieredStopAtLevel=1");

  final String name;
  final List<Vitals> samples = new ArrayList<>();
  private final Process process;

  /** The arguments are those of the command, or "read" and a server's URL. */
  Subject(String name, String... arguments) throws IOException {
    this.name = name;
    process = Jvm.of(FLAGS, Subject.class, arguments).start();
  }

  String line() throws IOException {
    String line = process.inputReader(UTF_8).readLine();
    checkState(line != null, "The %s has ended.", name);
    return line;
  }

  State state() throws IOException {
    process.getOutputStream().write('\n');
    process.getOutputStream().flush();
    return JsonMapper.shared().readValue(line(), State.class);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  public static void main(String[] arguments) throws IOException {
    List<Ledger> ledgers = new ArrayList<>();
    if (arguments[0].equals("read")) {
      ledgers.addAll(Readers.start(arguments[1]));
    } else {
      var unused = Soak.spawn(() -> Main.main(arguments));
    }
    BufferedReader questions = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    while (questions.readLine() != null) {
      System.out.println(
          JsonMapper.shared()
              .writeValueAsString(
                  new State(Vitals.now(), ledgers.stream().map(Ledger::total).toList())));
    }
    System.exit(0);
  }
}
