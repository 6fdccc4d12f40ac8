package dev.braid.benchmarks.soak;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Throwables;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.benchmarks.delivery.KafkaProcess;
import dev.braid.benchmarks.measure.Jvm;
import dev.braid.reactor.FaultyProxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;

/**
 * Runs a server, the SDK and every output through faulty networks. It fails if a consumer loses or
 * reorders a change, or if the server or the SDK holds more and more of anything.
 */
public final class Soak {

  private static final int SAMPLES_A_MINUTE = 3;
  private static final Duration LONGEST_CALM = Duration.ofSeconds(40);
  private static final Duration LONGEST_FAULT = Duration.ofSeconds(12);
  private static final Duration TO_CATCH_UP = Duration.ofMinutes(3);
  private static final Logger BINLOG_CLIENT = Logger.getLogger("com.github.shyiko");

  interface Work {
    void run() throws Exception;
  }

  private final SplittableRandom random;
  private final List<Ledger> ledgers = new ArrayList<>();
  private final List<FaultyProxy> networks = new ArrayList<>();

  private Soak(long seed) {
    random = new SplittableRandom(seed);
  }

  /** Takes the length in minutes, and perhaps a seed. */
  public static void main(String[] arguments) {
    try {
      checkArgument(
          arguments.length > 0, "Give the soak's length in minutes, and a seed if you like.");
      int minutes = Integer.parseInt(arguments[0]);
      long seed = arguments.length > 1 ? Long.parseLong(arguments[1]) : System.nanoTime();
      System.out.println("Seed " + seed);
      BINLOG_CLIENT.setLevel(Level.WARNING);
      new Soak(seed).run(minutes);
      System.exit(0);
    } catch (Exception e) {
      fail(e);
    }
  }

  private void run(int minutes) throws Exception {
    Path data = Files.createTempDirectory("braid-soak");
    int relayed = KafkaProcess.freePort();
    FaultyProxy toKafka = network(relayed);
    try (KafkaProcess kafka = new KafkaProcess(relayed, toKafka.address());
        Subject server = new Subject("server", "serve", "--port=0", "--data=" + data)) {
      String serving = server.line();
      URI url = URI.create(serving.substring(serving.lastIndexOf(' ') + 1));
      FaultyProxy toServer = network(url.getPort());
      Workload workload = new Workload("jdbc:braid:" + url);
      deliver(workload, toServer, toKafka, kafka.address);
      try (Subject sdk = new Subject("SDK", "read", toServer.url())) {
        watch(minutes, workload, List.of(server, sdk));
      }
    } finally {
      MoreFiles.deleteRecursively(data, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private FaultyProxy network(int port) {
    FaultyProxy network = new FaultyProxy(port, random.nextLong());
    networks.add(network);
    return network;
  }

  private void deliver(Workload workload, FaultyProxy toServer, FaultyProxy toKafka, String brokers)
      throws Exception {
    Ledger events = Ledger.exactlyOnce("SSE");
    Ledger webhook = Ledger.atLeastOnce("webhook");
    Ledger kafka = Ledger.exactlyOnce("Kafka");
    Ledger binlog = Ledger.exactlyOnce("binlog");
    ledgers.addAll(List.of(events, webhook, kafka, binlog));
    int port = KafkaProcess.freePort();
    workload.stream("to_webhook", "URL = '" + network(Receivers.webhook(webhook)).url() + "',");
    workload.stream("to_kafka", "BROKERS = '" + toKafka.address() + "', TOPIC = 'soak',");
    workload.stream(
        "to_binlog",
        "DELIVERY = 'binlog', PORT = %s, USER = 'soak', PASSWORD = 'soak', FILE_SIZE = 8000000, FILE_RETENTION = %s,"
            .formatted(port, Workload.RETENTION));
    spawn(() -> Receivers.events(toServer.url(), events));
    spawn(() -> Receivers.kafka(brokers, "soak", kafka));
    spawn(() -> Receivers.binlog(port, "soak", "soak", binlog));
  }

  private void watch(int minutes, Workload workload, List<Subject> subjects) throws Exception {
    for (Subject subject : subjects) {
      // It answers once it has connected, for which it needs a sound network.
      var unused = subject.state();
    }
    workload.start(random);
    List<Thread> faults =
        networks.stream()
            .map(network -> spawn(() -> network.misbehave(LONGEST_CALM, LONGEST_FAULT)))
            .toList();
    System.out.println(
        "minute |"
            + subjects.stream()
                .map(subject -> String.format(Locale.ROOT, " %-39s|", subject.name))
                .collect(Collectors.joining()));
    System.out.println(
        "       |"
            + (cells(Vitals.Gauge::name) + "|").repeat(subjects.size())
            + "   changes  cores  furthest behind");
    long start = System.nanoTime();
    Duration used = Jvm.processorTime();
    for (int sample = 1; sample <= minutes * SAMPLES_A_MINUTE; sample++) {
      TimeUnit.NANOSECONDS.sleep(
          start + TimeUnit.MINUTES.toNanos(sample) / SAMPLES_A_MINUTE - System.nanoTime());
      List<Ledger.Total> totals = sample(workload, subjects);
      if (sample % SAMPLES_A_MINUTE == 0) {
        StringBuilder line =
            new StringBuilder(String.format(Locale.ROOT, "%6d |", sample / SAMPLES_A_MINUTE));
        for (Subject subject : subjects) {
          List<Vitals> recent = subject.samples.subList(sample - SAMPLES_A_MINUTE, sample);
          line.append(cells(gauge -> recent.stream().mapToLong(gauge.figure()).max().orElseThrow()))
              .append('|');
        }
        Ledger.Total last =
            Collections.min(totals, Comparator.comparingLong(Ledger.Total::changes));
        Duration before = used;
        used = Jvm.processorTime();
        System.out.printf(
            Locale.ROOT,
            "%s%10d%7.2f  %s by %d%n",
            line,
            workload.changes(),
            used.minus(before).toMillis() / 60_000.0,
            last.name(),
            workload.changes() - last.changes());
      }
    }
    List<String> rises =
        subjects.stream()
            .flatMap(subject -> Vitals.rises(subject.name, subject.samples).stream())
            .toList();
    faults.forEach(Thread::interrupt);
    workload.stop();
    catchUp(workload, subjects);
    checkState(rises.isEmpty(), "%s", String.join(" ", rises));
    System.out.println("Nothing was lost or reordered, and all is flat.");
  }

  private static String cells(Function<Vitals.Gauge, Object> cell) {
    return Vitals.GAUGES.stream()
        .map(gauge -> String.format(Locale.ROOT, "%9s ", cell.apply(gauge)))
        .collect(Collectors.joining());
  }

  private List<Ledger.Total> sample(Workload workload, List<Subject> subjects) throws Exception {
    List<Ledger.Total> totals = new ArrayList<>(workload.views());
    ledgers.forEach(ledger -> totals.add(ledger.total()));
    for (Subject subject : subjects) {
      Subject.State state = subject.state();
      subject.samples.add(state.vitals());
      totals.addAll(state.totals());
    }
    return totals;
  }

  private void catchUp(Workload workload, List<Subject> subjects) throws Exception {
    long deadline = System.nanoTime() + TO_CATCH_UP.toNanos();
    List<Ledger.Total> totals;
    do {
      Thread.sleep(2000);
      totals = sample(workload, subjects);
      checkState(
          System.nanoTime() < deadline,
          "Of %s changes, there came: %s",
          workload.changes(),
          totals);
    } while (totals.stream().anyMatch(total -> total.changes() != workload.changes()));
    totals.forEach(
        total ->
            System.out.println(
                total.name() + " is complete, with " + total.repeats() + " repeats."));
  }

  /** An interrupt ends the work, and any failure ends this JVM. */
  @CanIgnoreReturnValue
  static Thread spawn(Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
              } catch (Exception e) {
                fail(e);
              }
            });
    thread.start();
    return thread;
  }

  static void fail(Throwable failure) {
    System.err.print(Throwables.getStackTraceAsString(failure));
    ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly);
    System.exit(1);
  }
}
