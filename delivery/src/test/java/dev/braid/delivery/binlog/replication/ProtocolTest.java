package dev.braid.delivery.binlog.replication;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.braid.delivery.Ports;
import dev.braid.delivery.binlog.file.BinlogFiles;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class ProtocolTest {
  private static final int FULL = 0xFF_FFFF;

  private static ReplicationServer.Settings settings() {
    return new ReplicationServer.Settings(
        InetAddress.getLoopbackAddress().getHostAddress(),
        Ports.free(),
        new Account("user", "password"));
  }

  private static byte[] read(Socket socket) throws IOException {
    DataInputStream in = new DataInputStream(socket.getInputStream());
    return in.readNBytes(Integer.reverseBytes(in.readInt()) & FULL);
  }

  /** 0 for a packet that is no error. */
  private static int errorOf(byte[] payload) {
    return payload[0] == (byte) 0xFF
        ? ByteBuffer.wrap(payload).order(ByteOrder.LITTLE_ENDIAN).getShort(1)
        : 0;
  }

  @Test
  void anyPayloadIsReadOrRefused() {
    Random random = new Random(3);
    Multiset<String> outcomes = HashMultiset.create();
    for (int i = 0; i < 20_000; i++) {
      byte[] payload = new byte[random.nextInt(80)];
      for (int at = 0; at < payload.length; at++) {
        payload[at] = (byte) random.nextInt(random.nextBoolean() ? 32 : 256);
      }
      try {
        outcomes.add(
            (i % 2 == 0 ? Request.login(payload) : Request.command(payload))
                .getClass()
                .getSimpleName());
      } catch (Refusal refusal) {
        outcomes.add(refusal.code.name());
      }
    }
    assertThat(outcomes.elementSet())
        .contains("Login", "Query", "Events", "MALFORMED_PACKET", "UNKNOWN_COMMAND");
  }

  @ParameterizedTest
  @ValueSource(ints = {FULL - 1, FULL, FULL + 1})
  void aFullPacketIsFollowedByAnotherIfOnlyAnEmptyOne(int length) throws Exception {
    try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket client = new Socket(listener.getInetAddress(), listener.getLocalPort());
        Socket server = listener.accept()) {
      CompletableFuture<Void> sent = CompletableFuture.runAsync(() -> send(server, length));

      assertThat(read(client).length).isEqualTo(Math.min(length, FULL));
      if (length >= FULL) {
        assertThat(read(client).length).isEqualTo(length - FULL);
      }
      assertThat(client.getInputStream().read()).isEqualTo(-1);
      sent.get();
    }
  }

  private static void send(Socket socket, int length) {
    try (socket) {
      Packets packets = new Packets(socket);
      packets.write(length, out -> out.write(new byte[length]));
      packets.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  @SuppressWarnings("try") // The server is reached by its port.
  void connectionsAndPacketsPastTheLimitsAreRefused(@TempDir Path directory) throws Exception {
    ReplicationServer.Settings settings = settings();
    List<Socket> clients = new ArrayList<>();
    try (BinlogFiles files = BinlogFiles.open(directory);
        ReplicationServer server = new ReplicationServer(settings, files, Duration.ofMinutes(2))) {
      for (int i = 0; i <= ReplicationServer.MAX_CONNECTIONS; i++) {
        clients.add(new Socket(settings.host(), settings.port()));
        assertThat(errorOf(read(clients.get(i))))
            .isEqualTo(i < ReplicationServer.MAX_CONNECTIONS ? 0 : 1040);
      }
      clients.get(0).getOutputStream().write(new byte[] {-1, -1, -1, 1});
      assertThat(errorOf(read(clients.get(0)))).isEqualTo(1153);
      clients.get(1).getOutputStream().write(new byte[] {1, 0, 0, 0, 0x12});
      assertThat(errorOf(read(clients.get(1)))).as("a command before the login").isEqualTo(1835);
    } finally {
      for (Socket client : clients) {
        client.close();
      }
    }
  }

  @Test
  @SuppressWarnings("try") // The server is reached by its port.
  void aClientThatDoesNotLogInIsHungUpOn(@TempDir Path directory) throws Exception {
    ReplicationServer.Settings settings = settings();
    try (BinlogFiles files = BinlogFiles.open(directory);
        ReplicationServer server = new ReplicationServer(settings, files, Duration.ofMillis(50));
        Socket client = new Socket(settings.host(), settings.port())) {
      assertThat(errorOf(read(client))).isZero();
      assertThatThrownBy(() -> read(client)).isInstanceOf(EOFException.class);
    }
  }
}
