package dev.braid.delivery;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.atomic.AtomicInteger;

/** Ports for servers that must be told theirs, or that stop and start again. */
public final class Ports {
  /** Below those that the system hands out, so that no connection takes one while it is closed. */
  private static final int LOWEST = 12_000;

  private static final int COUNT = 20_000;

  /** Processes that were started together have ranges that are far apart. */
  private static final AtomicInteger NEXT =
      new AtomicInteger((int) (ProcessHandle.current().pid() % 199) * 100);

  private Ports() {}

  /** One on loopback that is free, and that this process has not been given before. */
  public static int free() {
    for (int tries = 1; ; tries++) {
      int port = LOWEST + NEXT.getAndIncrement() % COUNT;
      try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        return probe.getLocalPort();
      } catch (IOException taken) {
        if (tries == 100) {
          throw new UncheckedIOException(taken);
        }
      }
    }
  }
}
