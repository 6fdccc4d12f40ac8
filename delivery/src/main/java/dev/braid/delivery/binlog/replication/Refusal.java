package dev.braid.delivery.binlog.replication;

/** What a client is told in an error packet. */
final class Refusal extends Exception {
  private static final long serialVersionUID = 1;

  /** MySQL's errors. */
  enum Code {
    TOO_MANY_CONNECTIONS(1040, "08004"),
    ACCESS_DENIED(1045, "28000"),
    UNKNOWN_COMMAND(1047, "08S01"),
    PACKET_TOO_LARGE(1153, "08S01"),
    UNKNOWN_VARIABLE(1193, "HY000"),
    NOT_SUPPORTED(1235, "42000"),
    CANNOT_READ_BINLOG(1236, "HY000"),
    MALFORMED_PACKET(1835, "HY000"),
    NOT_READY(3032, "HY000");

    final int number;
    final String state;

    Code(int number, String state) {
      this.number = number;
      this.state = state;
    }

    Refusal because(String message) {
      return new Refusal(this, message);
    }
  }

  final Code code;

  private Refusal(Code code, String message) {
    super(message, null, false, false);
    this.code = code;
  }

  static Refusal unsupported() {
    return Code.NOT_SUPPORTED.because(
        "This server only serves a binlog. It answers SHOW MASTER STATUS, SHOW BINARY LOGS, SHOW VARIABLES, SET, and SELECT of variables.");
  }
}
