package dev.braid.delivery.binlog;

import static dev.braid.reactor.TestDatabase.PATIENCE;
import static java.util.Objects.requireNonNull;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.net.InetAddress;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;

/** The Java client on a server of a test's, whose events are taken one at a time. */
final class Follower implements AutoCloseable {
  static final String HOST = InetAddress.getLoopbackAddress().getHostAddress();
  static final String USER = "replica";
  static final String PASSWORD = "s3cret word";

  private static final Logger CLIENT_LOG = Logger.getLogger("com.github.shyiko");

  final BinaryLogClient client;
  private final BlockingQueue<Object> signals = new LinkedBlockingQueue<>();

  Follower(int port, String user, String password) {
    CLIENT_LOG.setLevel(Level.SEVERE);
    client = new BinaryLogClient(HOST, port, user, password);
    client.setKeepAlive(false);
    client.setEventDeserializer(Copy.deserializer());
    client.registerEventListener(signals::add);
    client.registerLifecycleListener(
        new BinaryLogClient.AbstractLifecycleListener() {
          @Override
          public void onCommunicationFailure(BinaryLogClient source, Exception failure) {
            signals.add(failure);
          }

          @Override
          public void onEventDeserializationFailure(BinaryLogClient source, Exception failure) {
            signals.add(failure);
          }
        });
  }

  /** With no file, it asks the server where the binlog ends. */
  static Follower at(int port, String file, long position) throws Exception {
    Follower follower = new Follower(port, USER, PASSWORD);
    follower.client.setBinlogFilename(file);
    follower.client.setBinlogPosition(position);
    follower.connect();
    return follower;
  }

  void connect() throws Exception {
    client.connect(PATIENCE.toMillis());
  }

  /** The next event, or else throws what the client has failed with. */
  Event next() throws Exception {
    Object signal = signals.poll(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    if (signal instanceof Exception failure) {
      throw failure;
    }
    return (Event) requireNonNull(signal, "No event came.");
  }

  /** Applies the events up to the next of a type, and gives that. */
  @CanIgnoreReturnValue
  Event applyThrough(EventType type, Copy copy) throws Exception {
    Event event;
    do {
      event = next();
      copy.apply(event);
    } while (event.getHeader().getEventType() != type);
    return event;
  }

  /** Applies events until a copy has had so many statements and transactions. */
  void applyUntil(int groups, Copy copy) throws Exception {
    while (copy.log.size() < groups) {
      copy.apply(next());
    }
  }

  @Override
  public void close() throws IOException {
    client.disconnect();
  }
}
