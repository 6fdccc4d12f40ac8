package dev.braid.core.type;

import java.io.StringWriter;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.MinimalPrettyPrinter;

/** JSON, held as text with Phoenix's spacing. No number loses a digit. */
final class JsonForm extends TextForm {
  private static final int MAX_NESTING = 200;
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNestingDepth(MAX_NESTING).build())
          .build();
  private static final ObjectWriteContext SPACED =
      new ObjectWriteContext.Base() {
        @Override
        public PrettyPrinter getPrettyPrinter() {
          return new Spacing();
        }
      };

  JsonForm() {
    super(false);
  }

  @Override
  public @Nullable Object coerce(Object value, DataType type) {
    Object text = super.coerce(value, type);
    if (text == null) {
      return null;
    }
    StringWriter spaced = new StringWriter();
    try (JsonParser in = JSON.createParser(ObjectReadContext.empty(), (String) text);
        JsonGenerator out = JSON.createGenerator(SPACED, spaced)) {
      do {
        JsonToken token = in.nextToken();
        if (token == null) {
          throw ValueException.malformed("The text holds no JSON value.");
        } else if (token.isNumeric()) {
          out.writeNumber(
              token == JsonToken.VALUE_NUMBER_FLOAT ? fraction(in.getString()) : in.getString());
        } else {
          out.copyCurrentEvent(in);
        }
      } while (!in.streamReadContext().inRoot());
      if (in.nextToken() != null) {
        throw ValueException.malformed("The text holds more than one JSON value.");
      }
    } catch (JacksonException e) {
      throw ValueException.malformed(
          "The text is not JSON, or nests more than "
              + MAX_NESTING
              + " deep"
              + (e.getLocation() == null
                  ? "."
                  : ", at its character " + (e.getLocation().getCharOffset() + 1) + "."));
    }
    return super.coerce(spaced.toString(), type);
  }

  /** As Phoenix prints it, which is as a DOUBLE, unless that is another number. */
  private static String fraction(String given) {
    double number = Double.parseDouble(given);
    return number != 0
            && Double.isFinite(number)
            && BigDecimal.valueOf(number).compareTo(new BigDecimal(given)) == 0
        ? Double.toString(number)
        : given;
  }

  private static final class Spacing extends MinimalPrettyPrinter {
    private static final long serialVersionUID = 1;

    @Override
    public void writeObjectNameValueSeparator(JsonGenerator out) {
      out.writeRaw(": ");
    }

    @Override
    public void writeObjectEntrySeparator(JsonGenerator out) {
      out.writeRaw(", ");
    }

    @Override
    public void writeArrayValueSeparator(JsonGenerator out) {
      out.writeRaw(", ");
    }
  }
}
