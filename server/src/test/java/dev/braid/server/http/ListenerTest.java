package dev.braid.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class ListenerTest {
  /**
   * A connection is set up some time after it is accepted. One that outlived the listener would
   * stay in its client's pool, and answer in place of the next server on that port.
   */
  @RepeatedTest(50)
  void aConnectionThatIsMadeAsTheListenerClosesIsClosedWithIt() throws IOException {
    List<Socket> clients = new ArrayList<>();
    try (Listener listener = new Listener(Binding.loopback(0), Limits.standard(), List.of())) {
      for (int i = 0; i < 30; i++) {
        clients.add(new Socket(InetAddress.getLoopbackAddress(), listener.port()));
      }
    }
    for (Socket client : clients) {
      assertThat(isAnswered(client)).isFalse();
    }
  }

  private static boolean isAnswered(Socket client) throws IOException {
    try (client) {
      client.getOutputStream().write("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(UTF_8));
      return client.getInputStream().read() >= 0;
    } catch (SocketException reset) {
      return false;
    }
  }
}
