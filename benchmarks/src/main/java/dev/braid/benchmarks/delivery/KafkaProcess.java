package dev.braid.benchmarks.delivery;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.braid.benchmarks.measure.Jvm;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;

/** A Kafka broker on loopback, in a JVM of its own. */
public final class KafkaProcess implements AutoCloseable {
  private static final String CONFIG =
      """
      process.roles=broker,controller
      node.id=1
      listeners=PLAINTEXT://%1$s,CONTROLLER://%2$s,RELAYED://127.0.0.1:%4$s
      advertised.listeners=PLAINTEXT://%1$s,RELAYED://%5$s
      listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,RELAYED:PLAINTEXT
      controller.listener.names=CONTROLLER
      controller.quorum.voters=1@%2$s
      log.dirs=%3$s
      log.segment.delete.delay.ms=0
      log.initial.task.delay.ms=0
      transaction.state.log.num.partitions=1
      transaction.state.log.replication.factor=1
      transaction.state.log.min.isr=1
      """;

  public final String address = freeAddress();
  private final Path directory = Files.createTempDirectory("braid-kafka");
  private final Process process;

  KafkaProcess() throws IOException, InterruptedException {
    this(freePort(), freeAddress());
  }

  /** It also listens on a second port, whose clients it sends to the address of a proxy. */
  public KafkaProcess(int port, String proxy) throws IOException, InterruptedException {
    String config =
        Files.writeString(
                directory.resolve("server.properties"),
                CONFIG.formatted(address, freeAddress(), directory.resolve("log"), port, proxy))
            .toString();
    Process format =
        Jvm.of(
                List.of(),
                StorageTool.class,
                "format",
                "-c",
                config,
                "-t",
                Uuid.randomUuid().toString())
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    checkState(format.waitFor() == 0, "Kafka's storage could not be formatted.");
    process =
        Jvm.of(List.of("-Xmx1g"), kafka.Kafka.class, config)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
  }

  private static String freeAddress() throws IOException {
    return "127.0.0.1:" + freePort();
  }

  public static int freePort() throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return free.getLocalPort();
    }
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
