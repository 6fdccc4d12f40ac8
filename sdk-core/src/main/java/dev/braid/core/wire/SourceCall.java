package dev.braid.core.wire;

import java.util.Locale;

/** The calls that carry the ports of a source. Each is safe to repeat. */
public enum SourceCall {
  STREAMS,
  OPEN,
  TABLES,
  NOW,
  EARLIEST,
  TOPOLOGY,
  SCHEMAS,
  READ,
  HOLD,
  WATCH,
  LOAD,
  SWAP,
  DELETE,
  GROUPS;

  public String path() {
    return "/v1/source/" + name().toLowerCase(Locale.ROOT);
  }
}
