package dev.braid.engine.function;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.braid.engine.value.Kind.TEXT;

import com.google.common.collect.Multimap;
import dev.braid.core.type.DataType;
import dev.braid.core.type.SqlType;
import dev.braid.engine.syntax.SyntaxLimits;
import dev.braid.engine.value.Typing;
import java.io.StringWriter;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonPointer;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.filter.FilteringParserDelegate;
import tools.jackson.core.filter.JsonPointerBasedFilter;
import tools.jackson.core.filter.TokenFilter;
import tools.jackson.core.json.JsonFactory;

/** The functions on JSON, which may be any text. A path is {@code $.name."other name"[0]}. */
final class JsonFunctions {
  private static final JsonFactory JSON = new JsonFactory();
  private static final Pattern STEP =
      Pattern.compile("\\.([^.\\[\"*]+)|\\.\"([^\"]*)\"|\\[(\\d+)]");

  private JsonFunctions() {}

  static void addTo(Multimap<String, Builtin> all) {
    all.put(
        "JSON_EXISTS",
        Builtin.of(Typing.BOOLEAN, in -> find(in, found -> found.hasCurrentToken()), TEXT, TEXT));
    all.put(
        "JSON_VALUE", Builtin.of(Typing.VARCHAR, in -> find(in, JsonFunctions::value), TEXT, TEXT));
    all.put(
        "JSON_QUERY",
        Builtin.of(DataType.of(SqlType.JSON), in -> find(in, JsonFunctions::source), TEXT, TEXT));
  }

  private static Object find(Operands in, Function<JsonParser, Object> use) {
    JsonPointer path = in.pattern(1, JsonPointer.class, JsonFunctions::pointer);
    try (JsonParser all = JSON.createParser(ObjectReadContext.empty(), in.text(0));
        JsonParser found =
            path.matches()
                ? all
                : new FilteringParserDelegate(
                    all,
                    new JsonPointerBasedFilter(path),
                    TokenFilter.Inclusion.ONLY_INCLUDE_ALL,
                    false)) {
      found.nextToken();
      return use.apply(found);
    }
  }

  /** A scalar's text, or the JSON of an object or array. */
  private static String value(JsonParser found) {
    if (!found.hasCurrentToken() || found.hasToken(JsonToken.VALUE_NULL)) {
      return "";
    }
    return found.currentToken().isScalarValue() ? found.getString() : source(found);
  }

  private static String source(JsonParser found) {
    StringWriter text = new StringWriter();
    if (found.hasCurrentToken()) {
      try (JsonGenerator out = JSON.createGenerator(ObjectWriteContext.empty(), text)) {
        do {
          out.copyCurrentEventExact(found);
        } while (!out.streamWriteContext().inRoot() && found.nextToken() != null);
      }
    }
    return text.toString();
  }

  private static JsonPointer pointer(String path) {
    checkArgument(path.startsWith("$") && path.length() <= SyntaxLimits.WORD);
    JsonPointer pointer = JsonPointer.empty();
    Matcher step = STEP.matcher(path);
    for (int at = 1; at < path.length(); at = step.end()) {
      checkArgument(step.region(at, path.length()).lookingAt());
      pointer =
          step.group(3) != null
              ? pointer.appendIndex(Integer.parseInt(step.group(3)))
              : pointer.appendProperty(step.group(1) != null ? step.group(1) : step.group(2));
    }
    return pointer;
  }
}
