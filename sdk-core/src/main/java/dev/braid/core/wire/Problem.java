package dev.braid.core.wire;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * An error reply, in the form of RFC 9457.
 *
 * @param code names the kind of failure, for programs
 * @param detail says what happened and what to do, for people
 * @param facts further members, such as {@code sql_state}
 */
public record Problem(int status, String code, String detail, Map<String, Object> facts) {
  public static final String MEDIA_TYPE = "application/problem+json";
  public static final String UNKNOWN_STREAM = "unknown-stream";
  public static final String STREAM_REPLACED = "stream-replaced";
  public static final String CHANGES_EXPIRED = "changes-expired";

  /** The request was not acted on, and may succeed later. */
  public static final String UNAVAILABLE = "unavailable";

  /** The call made no sense to the server, which may have begun on it. */
  public static final String UNREADABLE = "unreadable";

  public Problem(int status, String code, String detail) {
    this(status, code, detail, Map.of());
  }

  public Problem with(String fact, Object value) {
    Map<String, Object> more = new LinkedHashMap<>(facts);
    more.put(fact, value);
    return new Problem(status, code, detail, more);
  }

  /** Whether the same request may succeed later. */
  public boolean isTransient() {
    return status >= 500 || status == 408 || status == 429;
  }

  boolean isHarmless() {
    return code.equals(UNAVAILABLE) || (status / 100 == 4 && !code.equals(UNREADABLE));
  }

  /** The title is the name of the status. */
  public byte[] toJson(String title) {
    ObjectNode json =
        JsonMapper.shared()
            .createObjectNode()
            .put("title", title)
            .put("status", status)
            .put("code", code)
            .put("detail", detail);
    facts.forEach(json::putPOJO);
    return JsonMapper.shared().writeValueAsBytes(json);
  }

  /** Reads a reply that is not the one hoped for, which may come from a proxy or a stranger. */
  static Problem of(int status, byte[] body) {
    try {
      ObjectNode json = JsonMapper.shared().readTree(body).asObject();
      String code = json.required("code").asString();
      String detail = json.required("detail").asString();
      json.remove(List.of("title", "status", "code", "detail"));
      return new Problem(
          status,
          code,
          detail,
          json.propertyStream()
              .collect(Collectors.toMap(Map.Entry::getKey, fact -> fact.getValue().asString())));
    } catch (JacksonException e) {
      return new Problem(
          status,
          "not-braid",
          "The reply, with status "
              + status
              + ", is not a Braid server's. Check the URL, and any proxy on the way.");
    }
  }
}
