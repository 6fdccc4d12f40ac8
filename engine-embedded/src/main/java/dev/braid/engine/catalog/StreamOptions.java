package dev.braid.engine.catalog;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import dev.braid.core.Operation;
import dev.braid.core.schema.TableSchema;
import dev.braid.core.time.Durations;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.error.Location;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Which of its tables' events a change stream shows.
 *
 * @param given the options as text, by their names in upper case
 * @param key the columns by which it is compacted; empty for the primary key
 */
public record StreamOptions(
    Map<String, String> given,
    Set<Operation> include,
    boolean compacted,
    List<String> key,
    @Nullable Duration retention,
    long maxEvents) {

  public static final List<String> NAMES =
      List.of("INCLUDE", "COMPACTION", "KEY", "RETENTION", "MAX_EVENTS");
  public static final long UNLIMITED = Long.MAX_VALUE;
  public static final StreamOptions NONE = of(Map.of());

  public static StreamOptions of(Map<String, String> given) {
    return of(given, name -> Location.START);
  }

  /** A failure points at the place of its option. */
  public static StreamOptions of(Map<String, String> given, Function<String, Location> places) {
    boolean compacted =
        read(
            given,
            places,
            "COMPACTION",
            false,
            "'key'",
            text -> {
              checkArgument(text.equalsIgnoreCase("key"));
              return true;
            });
    if (given.containsKey("KEY") && !compacted) {
      throw ErrorCode.INVALID_ARGUMENT.at(
          places.apply("KEY"),
          "KEY only says what to compact by. Add COMPACTION = 'key', or leave it out.");
    }
    return new StreamOptions(
        ImmutableMap.copyOf(given),
        read(
            given,
            places,
            "INCLUDE",
            Sets.immutableEnumSet(EnumSet.allOf(Operation.class)),
            "some of INSERT, UPDATE, DELETE and TTL_DELETE, with commas between them",
            text ->
                items(text.toUpperCase(Locale.ROOT)).stream()
                    .map(Operation::valueOf)
                    .collect(Sets.toImmutableEnumSet())),
        compacted,
        read(
            given,
            places,
            "KEY",
            List.of(),
            "columns, with commas between them",
            StreamOptions::items),
        read(
                given,
                places,
                "RETENTION",
                Optional.<Duration>empty(),
                "seconds, or a length of time such as '30m' or '7 days'",
                text ->
                    Optional.of(
                        Duration.ofMillis(
                            positive(
                                Durations.parse(text.matches("\\d+") ? text + "s" : text)
                                    .toMillis()))))
            .orElse(null),
        read(
            given,
            places,
            "MAX_EVENTS",
            UNLIMITED,
            "a whole number above 0",
            text -> positive(Long.parseLong(text))));
  }

  private static <T> T read(
      Map<String, String> given,
      Function<String, Location> places,
      String name,
      T unset,
      String form,
      Function<String, T> reader) {
    String text = given.get(name);
    try {
      return text == null ? unset : reader.apply(text.strip());
    } catch (IllegalArgumentException e) {
      throw ErrorCode.INVALID_ARGUMENT
          .exception(name + " cannot be '" + text + "'. Give " + form + ".", e)
          .at(places.apply(name));
    }
  }

  private static List<String> items(String text) {
    return Splitter.on(',').trimResults().splitToList(text);
  }

  private static long positive(long number) {
    checkArgument(number > 0);
    return number;
  }

  /** Whether it shows every event of each commit that it shows. */
  public boolean hasWholeCommits() {
    return !compacted && include.size() == Operation.values().length;
  }

  /** Whether it loses events by a limit of its own. */
  public boolean isLimited() {
    return retention != null || maxEvents != UNLIMITED;
  }

  /** Whether each new event has to be taken note of. */
  public boolean isCounted() {
    return compacted || maxEvents != UNLIMITED;
  }

  /** The place of the one column that a name in KEY stands for, or -1. */
  public static int placeOf(String column, TableSchema schema) {
    try {
      return schema.indexOf(column);
    } catch (IllegalArgumentException ambiguous) {
      return -1;
    }
  }
}
