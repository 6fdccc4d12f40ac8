package dev.braid.delivery.binlog.replication;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * What a client sends. Reading one is a pure function of a packet's payload, and fails only with a
 * {@link Refusal}.
 */
sealed interface Request {
  int PROTOCOL_41 = 0x200;
  int CONNECT_WITH_DB = 0x8;
  int SECURE_CONNECTION = 0x8000;
  int PLUGIN_AUTH = 0x8_0000;

  /** The answer to the greeting. The method is empty if the client names none. */
  record Login(String user, ByteBuffer proof, String method) {}

  record Query(String sql) implements Request {}

  /**
   * Asks for the events from a position on.
   *
   * @param file empty for the oldest
   * @param follow whether to wait for more at the end
   */
  record Events(String file, long offset, boolean follow) implements Request {}

  /** A ping, or another command that changes nothing here. */
  record Trivial() implements Request {}

  record Quit() implements Request {}

  static Login login(byte[] payload) throws Refusal {
    ByteBuffer in = ByteBuffer.wrap(payload).order(ByteOrder.LITTLE_ENDIAN);
    try {
      int capabilities = in.getInt();
      if ((capabilities & PROTOCOL_41) == 0 || (capabilities & SECURE_CONNECTION) == 0) {
        throw Refusal.Code.NOT_SUPPORTED.because(
            "The client's protocol is older than MySQL 4.1. Upgrade it.");
      }
      take(in, 28); // Its largest packet, its collation and a filler.
      String user = terminated(in);
      ByteBuffer proof = take(in, Byte.toUnsignedInt(in.get()));
      if ((capabilities & CONNECT_WITH_DB) != 0) {
        terminated(in);
      }
      return new Login(user, proof, (capabilities & PLUGIN_AUTH) == 0 ? "" : terminated(in));
    } catch (BufferUnderflowException e) {
      throw malformed();
    }
  }

  static Request command(byte[] payload) throws Refusal {
    ByteBuffer in = ByteBuffer.wrap(payload).order(ByteOrder.LITTLE_ENDIAN);
    try {
      int command = Byte.toUnsignedInt(in.get());
      return switch (command) {
        case 0x01 -> new Quit();
        case 0x02, 0x0E, 0x15 -> new Trivial(); // INIT_DB, PING and REGISTER_SLAVE.
        case 0x03 -> new Query(UTF_8.decode(in).toString());
        case 0x12 -> events(in);
        case 0x1E ->
            throw Refusal.Code.CANNOT_READ_BINLOG.because(
                "This binlog has no GTIDs. Ask by file and position.");
        default ->
            throw Refusal.Code.UNKNOWN_COMMAND.because(
                "This server only serves a binlog, and has no command " + command + ".");
      };
    } catch (BufferUnderflowException e) {
      throw malformed();
    }
  }

  private static Events events(ByteBuffer in) {
    long offset = Integer.toUnsignedLong(in.getInt());
    boolean nonBlocking = (in.getShort() & 1) != 0;
    int serverId = in.getInt();
    return new Events(terminated(in), offset, serverId != 0 && !nonBlocking);
  }

  private static ByteBuffer take(ByteBuffer in, int length) {
    byte[] bytes = new byte[length];
    in.get(bytes);
    return ByteBuffer.wrap(bytes);
  }

  /** Text up to a zero byte or the packet's end. */
  private static String terminated(ByteBuffer in) {
    int start = in.position();
    int length = 0;
    while (in.hasRemaining() && in.get() != 0) {
      length++;
    }
    return UTF_8.decode(in.slice(start, length)).toString();
  }

  private static Refusal malformed() {
    return Refusal.Code.MALFORMED_PACKET.because("The packet is cut short.");
  }
}
