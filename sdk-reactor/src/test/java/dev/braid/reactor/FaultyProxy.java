package dev.braid.reactor;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** A network between clients and one port of this machine, which fails as it is told to. */
public final class FaultyProxy implements AutoCloseable {
  /** What a network can do to its connections. */
  public enum Fault {
    /** Resets them, and each new one until it is mended. */
    CUT,
    /** Holds their bytes back until it is mended. */
    STALL,
    /** Swallows their bytes for good, and tells neither end. New connections work. */
    HALF_OPEN,
    /** Reads a few bytes at a time until it is mended. */
    SLOW
  }

  /** When a server's TCP would give up on a client that acknowledges nothing. */
  private static final Duration SERVER_GIVES_UP = Duration.ofSeconds(45);

  public final AtomicInteger repliesToLose = new AtomicInteger();
  public final AtomicLong bytesUp = new AtomicLong();
  public final AtomicLong bytesDown = new AtomicLong();

  private final ServerSocket entrance;
  private final int target;
  private final Random random;
  private final Random pieces;
  private final Set<Link> links = ConcurrentHashMap.newKeySet();
  private final AtomicInteger hits = new AtomicInteger();
  private volatile Optional<Fault> fault = Optional.empty();

  public FaultyProxy(int target, long seed) {
    this.target = target;
    this.random = new Random(seed);
    this.pieces = new Random(random.nextLong());
    try {
      entrance = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    spawn(this::accept);
  }

  public String address() {
    return "127.0.0.1:" + entrance.getLocalPort();
  }

  public String url() {
    return "http://" + address();
  }

  /** How often a fault has met a connection or its bytes. */
  public int hits() {
    return hits.get();
  }

  public synchronized void inflict(Fault next) {
    fault = Optional.of(next);
    if (next == Fault.CUT) {
      links.forEach(Link::cut);
    } else if (next == Fault.HALF_OPEN) {
      links.forEach(Link::abandon);
    }
    notifyAll();
  }

  public synchronized void mend() {
    fault = Optional.empty();
    notifyAll();
  }

  /** Inflicts faults of every kind at random until it is interrupted, and then mends the last. */
  public void misbehave(Duration longestCalm, Duration longestFault) throws InterruptedException {
    try {
      while (true) {
        Thread.sleep(random.nextLong(longestCalm.toMillis()));
        inflict(Fault.values()[random.nextInt(Fault.values().length)]);
        Thread.sleep(random.nextLong(longestFault.toMillis()));
        mend();
      }
    } finally {
      mend();
    }
  }

  private boolean has(Fault kind) {
    return fault.equals(Optional.of(kind));
  }

  private void accept() {
    while (!entrance.isClosed()) {
      try {
        Link link = new Link(entrance.accept());
        spawn(link::run);
      } catch (IOException e) {
        // The proxy was closed.
      }
    }
  }

  private synchronized void awaitFlow() throws InterruptedException {
    if (has(Fault.STALL)) {
      hits.incrementAndGet();
    }
    while (has(Fault.STALL)) {
      wait();
    }
  }

  private static void spawn(Runnable work) {
    Thread thread = new Thread(work, "faulty-proxy");
    thread.setDaemon(true);
    thread.start();
  }

  private static void end(Socket socket, boolean reset) {
    try (socket) {
      socket.setSoLinger(reset, 0);
    } catch (IOException e) {
      // It has ended already.
    }
  }

  private final class Link {
    private final Socket client;
    private final Socket server = new Socket();
    private volatile boolean abandoned;

    Link(Socket client) {
      this.client = client;
    }

    void run() {
      links.add(this);
      try {
        if (has(Fault.CUT)) {
          cut();
        }
        server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), target));
        spawn(() -> pump(server, client, bytesDown));
        pump(client, server, bytesUp);
      } catch (IOException e) {
        end(client, true);
      } finally {
        links.remove(this);
      }
    }

    private void pump(Socket from, Socket to, AtomicLong count) {
      byte[] buffer = new byte[1 << 16];
      try {
        to.setTcpNoDelay(true);
        for (int length; (length = from.getInputStream().read(buffer)) > 0; ) {
          if (from.equals(server)
              && buffer[0] == 'H'
              && repliesToLose.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
            break;
          }
          count.addAndGet(length);
          pass(buffer, length, to);
        }
      } catch (IOException | InterruptedException e) {
        // One end has hung up.
      }
      end(from, false);
      if (!abandoned) {
        end(to, false);
      }
    }

    private void pass(byte[] bytes, int length, Socket to)
        throws IOException, InterruptedException {
      for (int sent = 0, piece; sent < length; sent += piece) {
        awaitFlow();
        piece = length - sent;
        if (abandoned) {
          hits.incrementAndGet();
          return;
        } else if (has(Fault.SLOW)) {
          hits.incrementAndGet();
          piece = Math.min(piece, 1 + pieces.nextInt(256));
          Thread.sleep(5);
        }
        to.getOutputStream().write(bytes, sent, piece);
      }
    }

    void abandon() {
      abandoned = true;
      CompletableFuture.delayedExecutor(SERVER_GIVES_UP.toSeconds(), TimeUnit.SECONDS)
          .execute(() -> end(server, true));
    }

    void cut() {
      hits.incrementAndGet();
      end(client, true);
      end(server, true);
    }
  }

  @Override
  public void close() throws IOException {
    entrance.close();
    inflict(Fault.CUT);
  }
}
