package dev.braid.delivery.binlog.event;

/** The events that Braid writes. */
public enum EventType {
  QUERY(2),
  ROTATE(4),
  FORMAT_DESCRIPTION(15),
  XID(16),
  TABLE_MAP(19),
  HEARTBEAT(27),
  WRITE_ROWS(30),
  UPDATE_ROWS(31),
  DELETE_ROWS(32);

  private final int code;

  EventType(int code) {
    this.code = code;
  }

  public int code() {
    return code;
  }
}
