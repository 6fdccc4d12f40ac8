package dev.braid.delivery.binlog.replication;

import dev.braid.core.bytes.ByteSink;
import dev.braid.delivery.binlog.file.BinlogFiles;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One connection, on a thread of its own: a login, some statements, and at most one dump. */
final class Session {
  private static final Duration IDLE = Duration.ofHours(1);

  private final Socket socket;
  private final Packets packets;
  private final BinlogFiles files;
  private final Duration patience;
  private final Variables variables = new Variables();

  /** The client has so long to log in, and to hang up after the last packet. */
  Session(Socket socket, BinlogFiles files, Duration patience) throws IOException {
    this.socket = socket;
    this.packets = new Packets(socket);
    this.files = files;
    this.patience = patience;
  }

  void run(int id, Account account, String scramble) throws IOException, InterruptedException {
    try {
      logIn(id, account, scramble);
      Request.Events request = converse();
      if (request != null) {
        dump(request);
      }
    } catch (Refusal refusal) {
      packets.write(Replies.error(refusal));
      packets.flush();
    }
  }

  private void logIn(int id, Account account, String scramble) throws IOException, Refusal {
    long deadline = System.nanoTime() + patience.toNanos();
    packets.write(Replies.greeting(id, scramble));
    Request.Login login = Request.login(packets.read(deadline));
    ByteBuffer proof = login.proof();
    if (!login.method().isEmpty() && !login.method().equals(Account.METHOD)) {
      packets.write(Replies.switchMethod(scramble));
      proof = ByteBuffer.wrap(packets.read(deadline));
    }
    if (!account.admits(login.user(), scramble, proof)) {
      throw Refusal.Code.ACCESS_DENIED.because(
          "Access denied. Give the USER and PASSWORD of the binlog.");
    }
    packets.write(Replies.ok());
  }

  /** Answers until the client asks for events, or quits, which gives null. */
  private Request.@Nullable Events converse() throws IOException, InterruptedException, Refusal {
    Queries queries = new Queries(files, variables);
    while (true) {
      byte[] payload = packets.read(System.nanoTime() + IDLE.toNanos());
      try {
        Request request = Request.command(payload);
        if (request instanceof Request.Events events) {
          return events;
        } else if (request instanceof Request.Quit) {
          return null;
        }
        for (ByteSink reply :
            request instanceof Request.Query query
                ? queries.answer(query.sql())
                : List.of(Replies.ok())) {
          packets.write(reply);
        }
      } catch (Refusal refusal) {
        packets.write(Replies.error(refusal));
      }
    }
  }

  /**
   * A second thread takes the client's pings, which get no answer, and notices when it hangs up.
   */
  private void dump(Request.Events request) throws IOException, InterruptedException {
    Thread sender = Thread.currentThread();
    Thread listener =
        new Thread(
            () -> {
              try (socket) {
                packets.drain();
              } catch (IOException gone) {
                // It has hung up in any case.
              }
              sender.interrupt();
            },
            sender.getName() + "-listener");
    listener.start();
    try {
      new Dump(files, packets, variables, request).run();
    } catch (Refusal refusal) {
      packets.write(Replies.error(refusal));
    }
    packets.flush();
    // Closing with a ping unread would reset the connection, and could lose the last events.
    socket.shutdownOutput();
    listener.join(patience.toMillis());
  }
}
