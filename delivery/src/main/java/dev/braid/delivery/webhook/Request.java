package dev.braid.delivery.webhook;

import java.util.HexFormat;

/** What every try of one POST has in common. */
@SuppressWarnings("ArrayRecordComponent") // A body is never changed, nor are requests compared.
record Request(String id, byte[] body) {
  static String id(byte[] bits) {
    return "msg_" + HexFormat.of().formatHex(bits, 0, 16);
  }

  @Override
  public String toString() {
    return id;
  }
}
