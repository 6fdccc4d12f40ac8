package dev.braid.core.wire;

import dev.braid.core.jdbc.Sql;
import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/**
 * An error reply, in the form of RFC 9457.
 *
 * @param code names the kind of failure, for programs
 * @param detail says what happened and what to do, for people
 * @param facts further members, such as {@code sql_state}
 */
public record Problem(int status, String code, String detail, Map<String, String> facts) {
  public static final String MEDIA_TYPE = "application/problem+json";
  public static final String UNKNOWN_STREAM = "unknown-stream";
  public static final String STREAM_REPLACED = "stream-replaced";
  public static final String CHANGES_EXPIRED = "changes-expired";

  /** The request was not acted on, and may succeed later. */
  public static final String UNAVAILABLE = "unavailable";

  /** The call made no sense to the server, which may have begun on it. */
  public static final String UNREADABLE = "unreadable";

  private static final JsonFactory JSON = new JsonFactory();

  public Problem(int status, String code, String detail) {
    this(status, code, detail, Map.of());
  }

  public Problem with(String fact, String value) {
    Map<String, String> more = new LinkedHashMap<>(facts);
    more.put(fact, value);
    return new Problem(status, code, detail, more);
  }

  /** Whether the same request may succeed later. */
  public boolean isTransient() {
    return (status >= 500 && !Sql.DAMAGED.equals(facts.get("sql_state")))
        || status == 408
        || status == 429;
  }

  boolean isHarmless() {
    return code.equals(UNAVAILABLE) || (status / 100 == 4 && !code.equals(UNREADABLE));
  }

  /** The title is the name of the status. */
  public byte[] toJson(String title) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), bytes)) {
      json.writeStartObject()
          .writeStringProperty("title", title)
          .writeNumberProperty("status", status)
          .writeStringProperty("code", code)
          .writeStringProperty("detail", detail);
      facts.forEach(json::writeStringProperty);
      json.writeEndObject();
    }
    return bytes.toByteArray();
  }

  /** Reads a reply that is not the one hoped for, which may come from a proxy or a stranger. */
  static Problem of(int status, byte[] body) {
    Map<String, String> members = new HashMap<>();
    try (JsonParser json = JSON.createParser(ObjectReadContext.empty(), body)) {
      for (JsonToken token; (token = json.nextToken()) != null; ) {
        if (token == JsonToken.VALUE_STRING) {
          members.put(json.currentName(), json.getString());
        }
      }
    } catch (JacksonException e) {
      members.clear();
    }
    members.remove("title");
    String code = members.remove("code");
    String detail = members.remove("detail");
    return code != null && detail != null
        ? new Problem(status, code, detail, members)
        : new Problem(
            status,
            "not-braid",
            "The reply, with status "
                + status
                + ", is not a Braid server's. Check the URL, and any proxy on the way.");
  }
}
