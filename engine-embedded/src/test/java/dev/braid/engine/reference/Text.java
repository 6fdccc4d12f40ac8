package dev.braid.engine.reference;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A piece of SQL as the engine is given it, and as H2 is. */
record Text(String braid, String h2) {
  static final Text NONE = of("");

  /** Fills a format for each side. A part that is no {@code Text} is the same on both. */
  static Text of(String format, Object... parts) {
    return differing(format, format, parts);
  }

  static Text differing(String braid, String h2, Object... parts) {
    return new Text(fill(braid, parts, Text::braid), fill(h2, parts, Text::h2));
  }

  static Text join(String separator, List<Text> parts) {
    return new Text(
        String.join(separator, Lists.transform(parts, Text::braid)),
        String.join(separator, Lists.transform(parts, Text::h2)));
  }

  static Text list(List<Text> parts) {
    return join(", ", parts);
  }

  private static String fill(String format, Object[] parts, Function<Text, String> side) {
    return format.formatted(
        Stream.of(parts)
            .map(part -> part instanceof Text text ? side.apply(text) : part)
            .toArray());
  }
}
