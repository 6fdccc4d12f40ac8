package dev.braid.benchmarks.workload;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;

/**
 * Clients of server-sent events, all on one thread. They check that the ids count up from 1, and
 * leave the JSON unread, so that the server is what is measured.
 */
public final class EventClients implements AutoCloseable {
  private static final long PATIENCE = TimeUnit.SECONDS.toMillis(60);

  private final Selector selector = Selector.open();
  private final ByteBuffer buffer = ByteBuffer.allocate(256 << 10);
  private long delivered;

  public EventClients(String url, String stream, int clients) throws IOException {
    URI server = URI.create(url);
    byte[] request =
        ("GET /v1/streams/" + stream + "/events?group=g HTTP/1.1\r\nHost: localhost\r\n\r\n")
            .getBytes(UTF_8);
    for (int i = 0; i < clients; i++) {
      SocketChannel socket =
          SocketChannel.open(new InetSocketAddress(server.getHost(), server.getPort()));
      socket.write(ByteBuffer.wrap(request));
      socket.read(ByteBuffer.allocate(1));
      socket.configureBlocking(false).register(selector, SelectionKey.OP_READ, new Scanner());
    }
  }

  /** Returns when every client has had the event with an lsn. */
  public void readUpTo(long last, LongConsumer onEvent) throws IOException {
    while (delivered < last * selector.keys().size()) {
      checkState(selector.select(PATIENCE) > 0, "The server fell silent.");
      for (SelectionKey key : selector.selectedKeys()) {
        int length = ((SocketChannel) key.channel()).read(buffer.clear());
        checkState(length >= 0, "The server dropped a client.");
        ((Scanner) key.attachment()).scan(buffer.array(), length, onEvent);
      }
      selector.selectedKeys().clear();
    }
  }

  @Override
  public void close() throws IOException {
    try (selector) {
      for (SelectionKey key : selector.keys()) {
        key.channel().close();
      }
    }
  }

  /** Knows a line by its first two bytes. A chunk's own lines come only between events. */
  private final class Scanner {
    private int column;
    private int start;
    private long id;
    private long lsn;

    void scan(byte[] bytes, int length, LongConsumer onEvent) {
      for (int i = 0; i < length; i++) {
        byte next = bytes[i];
        if (next == '\n') {
          endLine(onEvent);
        } else if (column < 2) {
          start = start << 8 | next;
          column++;
        } else if (start != ('i' << 8 | 'd')) {
          while (i + 1 < length && bytes[i + 1] != '\n') {
            i++;
          }
        } else if (next >= '0' && next <= '9') {
          id = id * 10 + next - '0';
        }
      }
    }

    private void endLine(LongConsumer onEvent) {
      if (id != 0 && start == ('d' << 8 | 'a')) {
        checkState(id == ++lsn, "An event is missing or out of place.");
        id = 0;
        delivered++;
        onEvent.accept(lsn);
      }
      column = 0;
      start = 0;
    }
  }
}
