package dev.braid.examples.shop;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Passes connections on to a local port, and can cut them as a failing network does. */
final class Relay implements AutoCloseable {
  private final ServerSocket server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Socket> sockets = new ArrayList<>();
  private boolean down;

  Relay(int target) throws IOException {
    var unused =
        threads.submit(
            () -> {
              while (true) {
                pass(server.accept(), target);
              }
            });
  }

  int port() {
    return server.getLocalPort();
  }

  private synchronized void pass(Socket client, int target) throws IOException {
    if (down) {
      client.close();
      return;
    }
    Socket shop = new Socket(InetAddress.getLoopbackAddress(), target);
    sockets.addAll(List.of(client, shop));
    copy(client, shop);
    copy(shop, client);
  }

  private void copy(Socket from, Socket to) {
    var unused =
        threads.submit(
            () -> {
              try (to) {
                return from.getInputStream().transferTo(to.getOutputStream());
              }
            });
  }

  synchronized void cut() throws IOException {
    down = true;
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  synchronized void mend() {
    down = false;
  }

  @Override
  public void close() throws IOException {
    server.close();
    cut();
    threads.shutdown();
  }
}
