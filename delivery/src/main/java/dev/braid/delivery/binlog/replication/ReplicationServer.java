package dev.braid.delivery.binlog.replication;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.braid.delivery.Outage;
import dev.braid.delivery.binlog.file.BinlogFiles;
import java.io.Closeable;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.random.RandomGenerator;

/** Serves a binlog's files. Its threads do not keep the JVM alive. */
public final class ReplicationServer implements Closeable {
  /** Where it listens, and for whom. */
  public record Settings(String host, int port, Account account) {
    public String address() {
      return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
  }

  static final int MAX_CONNECTIONS = 64;
  private static final System.Logger LOG = System.getLogger(ReplicationServer.class.getName());
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final Duration AFTER_FAILURE = Duration.ofMillis(100);

  private final ServerSocket listener;
  private final Account account;
  private final BinlogFiles files;
  private final Duration patience;
  private final RandomGenerator random = new SecureRandom();
  private final Map<Socket, Thread> sessions = new ConcurrentHashMap<>();
  private final Thread acceptor;

  ReplicationServer(Settings settings, BinlogFiles files, Duration patience) throws Outage {
    this.account = settings.account();
    this.files = files;
    this.patience = patience;
    listener = listen(settings);
    acceptor = new Thread(this::accept, "braid-binlog-" + listener.getLocalPort());
    acceptor.setDaemon(true);
    acceptor.start();
  }

  /** Begins to listen. */
  public static ReplicationServer start(Settings settings, BinlogFiles files) throws Outage {
    return new ReplicationServer(settings, files, PATIENCE);
  }

  private static ServerSocket listen(Settings settings) throws Outage {
    try {
      return new ServerSocket(
          settings.port(), MAX_CONNECTIONS, InetAddress.getByName(settings.host()));
    } catch (IOException e) {
      throw new Outage(
          "The binlog cannot be served on "
              + settings.address()
              + ": "
              + e.getMessage()
              + ". Free that port, or set another PORT or HOST.",
          Duration.ZERO,
          e);
    }
  }

  private void accept() {
    for (int id = 1; !listener.isClosed(); id++) {
      try {
        admit(listener.accept(), id);
      } catch (IOException e) {
        if (!listener.isClosed()) {
          LOG.log(Level.DEBUG, "A connection to the binlog could not be taken.", e);
          Uninterruptibles.sleepUninterruptibly(AFTER_FAILURE);
        }
      }
    }
  }

  private void admit(Socket socket, int id) throws IOException {
    if (sessions.size() < MAX_CONNECTIONS) {
      Thread thread =
          new Thread(() -> serve(socket, id), Thread.currentThread().getName() + "-" + id);
      sessions.put(socket, thread);
      thread.start();
      return;
    }
    try (socket) {
      Packets packets = new Packets(socket);
      packets.write(
          Replies.error(
              Refusal.Code.TOO_MANY_CONNECTIONS.because(
                  "The binlog has its "
                      + MAX_CONNECTIONS
                      + " connections. Close one, and try again.")));
      packets.flush();
    }
  }

  private void serve(Socket socket, int id) {
    try (socket) {
      socket.setTcpNoDelay(true);
      socket.setKeepAlive(true);
      new Session(socket, files, patience).run(id, account, Account.scramble(random));
    } catch (IOException | InterruptedException e) {
      LOG.log(Level.DEBUG, "A connection to the binlog has ended.", e);
    } finally {
      sessions.remove(socket);
    }
  }

  /** Hangs up on every client, and returns when the port is free. */
  @Override
  public void close() throws IOException {
    listener.close();
    Uninterruptibles.joinUninterruptibly(acceptor);
    for (Map.Entry<Socket, Thread> session : sessions.entrySet()) {
      session.getKey().close();
      session.getValue().interrupt();
    }
  }
}
