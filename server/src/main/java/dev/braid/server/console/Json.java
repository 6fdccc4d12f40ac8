package dev.braid.server.console;

import tools.jackson.databind.json.JsonMapper;

/** The JSON of the console's replies, which are records. */
final class Json {
  private Json() {}

  static byte[] bytes(Object reply) {
    return JsonMapper.shared().writeValueAsBytes(reply);
  }
}
