package dev.braid.server.http;

import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonParserDelegate;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** Reads a request's JSON object, with its numbers exact. No refusal quotes the body. */
public final class JsonBody {
  private static final int NESTING = 16;
  private static final int TOKENS = 1_000_000;
  private static final int DIGITS = 1000;
  private static final Pattern NEGATIVE_ZERO = Pattern.compile("-[0.]+([eE].*)?");

  private static final JsonMapper JSON =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNestingDepth(NESTING)
                          .maxTokenCount(TOKENS)
                          .maxNumberLength(DIGITS)
                          .build())
                  .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                  .build())
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private JsonBody() {}

  /** Refuses an object with other members than these. */
  public static JsonNode read(byte[] body, String... members) {
    JsonNode json;
    try (JsonParser parser = new ExactNumbers(JSON.createParser(body))) {
      json = Objects.requireNonNullElse(JSON.readTree(parser), JSON.missingNode());
    } catch (StreamConstraintsException e) {
      throw Refusal.malformed(
          "The JSON is over a limit: "
              + NESTING
              + " levels of nesting, "
              + TOKENS
              + " tokens, or "
              + DIGITS
              + " digits in a number.");
    } catch (NumberFormatException e) {
      throw Refusal.malformed("A number in the JSON has an exponent that is out of range.");
    } catch (JacksonException e) {
      TokenStreamLocation at = e.getLocation();
      throw Refusal.malformed(
          "The body is not valid JSON, or repeats a member"
              + (at == null
                  ? "."
                  : " (line " + at.getLineNr() + ", column " + at.getColumnNr() + ")."));
    }
    if (!json.isObject() || !List.of(members).containsAll(json.propertyNames())) {
      throw Refusal.malformed(
          "The body must be a JSON object with no other members than "
              + String.join(" and ", members)
              + ".");
    }
    return json;
  }

  /** Has fractions read as decimals, but for negative zero, which only a double holds. */
  private static final class ExactNumbers extends JsonParserDelegate {
    ExactNumbers(JsonParser parser) {
      super(parser);
    }

    @Override
    public NumberTypeFP getNumberTypeFP() {
      return NEGATIVE_ZERO.matcher(getString()).matches()
          ? NumberTypeFP.DOUBLE64
          : NumberTypeFP.BIG_DECIMAL;
    }
  }
}
