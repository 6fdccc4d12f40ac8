package dev.braid.delivery;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Maps;
import dev.braid.core.BraidException;
import dev.braid.core.delivery.DeliveryProvider.WrongOption;
import dev.braid.core.time.Durations;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An output's named options, as SQL's WITH and {@code braid relay} give them. Errors name the
 * option and never show its value.
 */
public final class Options {
  private final Map<String, String> values;
  private final boolean trusted;

  private Options(Map<String, String> given, boolean trusted) {
    Map<String, String> named = new LinkedHashMap<>();
    given.forEach(
        (name, value) -> {
          if (named.put(
                  isSetting(name) ? name.toLowerCase(Locale.ROOT) : name.toUpperCase(Locale.ROOT),
                  value)
              != null) {
            throw new BraidException("The option " + name + " is given twice. Keep one.");
          }
        });
    this.values = Collections.unmodifiableMap(named);
    this.trusted = trusted;
  }

  /** From whoever runs this process, in Java or on the command line. Names are in any case. */
  public static Options of(Map<String, String> given) {
    return new Options(given, true);
  }

  /** From a SQL statement. */
  public static Options ofSql(Map<String, String> given) {
    return new Options(given, false);
  }

  static boolean isSetting(String name) {
    return name.contains(".");
  }

  /**
   * False for SQL, whose users may not name this machine's files or classes, nor read its
   * environment.
   */
  public boolean isTrusted() {
    return trusted;
  }

  /** These with one more, or with another value for it. */
  public Options with(String name, String value) {
    return with(Map.of(name, value));
  }

  /** These with more, or with other values for them. */
  public Options with(Map<String, String> more) {
    Map<String, String> next = new LinkedHashMap<>(values);
    next.putAll(new Options(more, trusted).values);
    return new Options(next, trusted);
  }

  Map<String, String> all() {
    return values;
  }

  /** Those with a dot in their names, which are in lower case, for a client library. */
  public Map<String, String> settings() {
    return Maps.filterKeys(values, Options::isSetting);
  }

  /** The text as given, which is empty for an option that was named with no value. */
  public @Nullable String get(String name) {
    return values.get(name);
  }

  /**
   * The text as given, which must not be blank. The form says what to give, such as "a topic's
   * name".
   */
  public String require(String name, String form) {
    String text = values.get(name);
    if (text == null || text.isBlank()) {
      throw new WrongOption(name, "The option " + name + " is missing. Give " + form + ".");
    }
    return text;
  }

  /**
   * Reads the stripped text with a function that throws {@link IllegalArgumentException} if it is
   * not of the form.
   */
  public <T> Optional<T> read(String name, String form, Function<String, T> reader) {
    try {
      return Optional.ofNullable(values.get(name)).map(String::strip).map(reader);
    } catch (IllegalArgumentException e) {
      // The cause may quote the value.
      throw new WrongOption(
          name, "The option " + name + " has a value that it cannot take. Give " + form + ".");
    }
  }

  public Optional<Integer> number(String name, int least, int most) {
    return read(
        name,
        "a whole number from " + least + " to " + most,
        text -> {
          int number = Integer.parseInt(text);
          checkArgument(number >= least && number <= most);
          return number;
        });
  }

  /** A bare number is seconds. */
  public Optional<Duration> duration(String name) {
    return read(
        name,
        "seconds, or a length of time such as '500ms' or '2m', of up to a year",
        text -> {
          Duration time = Durations.parse(text.matches("\\d+") ? text + "s" : text);
          checkArgument(!time.isZero() && time.toDays() <= 366);
          return time;
        });
  }

  /** One of some words in lower case, whatever the case given. The first is the default. */
  public String choice(String name, String... words) {
    return read(
            name,
            "one of " + String.join(", ", words),
            text -> {
              String word = text.toLowerCase(Locale.ROOT);
              checkArgument(List.of(words).contains(word));
              return word;
            })
        .orElse(words[0]);
  }

  /** True if it is named with no value, or as true. */
  public boolean flag(String name) {
    return "".equals(values.get(name)) || choice(name, "false", "true").equals("true");
  }

  @Override
  public String toString() {
    return values.keySet().toString();
  }
}
