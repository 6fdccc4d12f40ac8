package dev.braid.server.api;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** A network between a client and a server on this machine, which loses what it is told to. */
final class Relay implements AutoCloseable {
  final AtomicInteger repliesToLose = new AtomicInteger();
  final AtomicLong bytesUp = new AtomicLong();
  final AtomicLong bytesDown = new AtomicLong();
  private final ServerSocket entrance = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();

  Relay(int port) throws IOException {
    new Thread(
            () -> {
              try {
                while (true) {
                  Socket client = entrance.accept();
                  Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
                  sockets.addAll(List.of(client, server));
                  new Thread(() -> pump(client, server, bytesUp, new AtomicInteger())).start();
                  new Thread(() -> pump(server, client, bytesDown, repliesToLose)).start();
                }
              } catch (IOException e) {
                // The relay was closed.
              }
            })
        .start();
  }

  String url() {
    return "http://127.0.0.1:" + entrance.getLocalPort();
  }

  private static void pump(Socket from, Socket to, AtomicLong count, AtomicInteger toLose) {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[1 << 16];
      for (int length; (length = from.getInputStream().read(buffer)) > 0; ) {
        if (buffer[0] == 'H' && toLose.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
          return;
        }
        count.addAndGet(length);
        to.getOutputStream().write(buffer, 0, length);
      }
    } catch (IOException e) {
      // One end hung up, and now so has the other.
    }
  }

  @Override
  public void close() throws IOException {
    entrance.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
