package dev.braid.delivery;

import com.google.common.collect.ImmutableList;
import dev.braid.core.BraidException;
import dev.braid.core.delivery.DeliveryProvider;
import dev.braid.core.delivery.DeliveryProvider.WrongOption;
import dev.braid.core.schema.Spelling;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Builds any kind of {@link Output} from its options. */
public final class Outputs {
  /** The forms of a target. */
  public static final String TARGETS =
      "https://HOST/PATH, kafka://HOST:PORT/TOPIC, changefeed:kafka://HOST:PORT or binlog:DIRECTORY";

  private static final String DELIVERY = "DELIVERY";

  private Outputs() {}

  /**
   * The output that {@code DELIVERY} names, which is {@code webhook} if there is a {@code URL} and
   * {@code kafka} if there are {@code BROKERS}.
   *
   * @throws BraidException if an option is unknown, missing or wrong
   */
  public static Output of(Options options) {
    OutputKind kind = kindOf(options);
    for (String name : options.all().keySet()) {
      if (!name.equals(DELIVERY) && !takes(kind, name)) {
        throw new DeliveryProvider.UnknownOption(
            name,
            "The option "
                + name
                + " is not supported by a "
                + kind.name()
                + " delivery."
                + Spelling.advice(name, kind.options()));
      }
    }
    return kind.build(options);
  }

  /** The output that one of the {@link #TARGETS} and some more options stand for. */
  public static Output to(String target, Map<String, String> more) {
    return of(optionsOf(target, more));
  }

  /** Whether the kind of output that some options name has a further one. */
  public static boolean takes(Options options, String name) {
    return takes(kindOf(options), name);
  }

  private static boolean takes(OutputKind kind, String name) {
    return Options.isSetting(name) ? kind.takesSettings() : kind.options().contains(name);
  }

  /** A value for {@code SECRET}, if the options lack one and their kind of output needs it. */
  public static @Nullable String newSecret(Options options) {
    return options.get("SECRET") == null ? kindOf(options).newSecret() : null;
  }

  /** The options that one of the {@link #TARGETS} stands for, with some more. */
  public static Options optionsOf(String target, Map<String, String> more) {
    Options options = Options.of(more);
    String wanted = options.get(DELIVERY);
    for (OutputKind kind : kinds()) {
      Map<String, String> own =
          wanted == null || wanted.strip().equalsIgnoreCase(kind.name())
              ? kind.optionsOf(target.strip())
              : null;
      if (own != null) {
        for (Map.Entry<String, String> option : own.entrySet()) {
          if (options.get(option.getKey()) != null) {
            throw new BraidException(
                "The target already gives " + option.getKey() + ". Leave that option out.");
          }
          options = options.with(option.getKey(), option.getValue());
        }
        return options.with(DELIVERY, kind.name());
      }
    }
    throw new BraidException(
        "The target is not one that Braid delivers to"
            + (wanted == null ? "" : " with that DELIVERY")
            + ". Write "
            + TARGETS
            + ".");
  }

  /** The kind of output that some options are for, such as "webhook". */
  public static String kindName(Options options) {
    return kindOf(options).name();
  }

  static OutputKind kindOf(Options options) {
    String given = options.get(DELIVERY);
    String name =
        given != null
            ? given.strip()
            : options.get("URL") != null
                ? "webhook"
                : options.get("BROKERS") != null ? "kafka" : null;
    List<OutputKind> kinds = kinds();
    List<String> names = kinds.stream().map(OutputKind::name).toList();
    if (name == null) {
      throw new BraidException(
          "The options "
              + options
              + " belong to a delivery, and none is named. Add a URL, or DELIVERY with one of "
              + String.join(", ", names)
              + ".");
    }
    return kinds.stream()
        .filter(kind -> kind.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new WrongOption(
                    DELIVERY,
                    "DELIVERY names no kind of delivery. Give one of "
                        + String.join(", ", names)
                        + "."));
  }

  private static List<OutputKind> kinds() {
    return ImmutableList.copyOf(
        ServiceLoader.load(OutputKind.class, OutputKind.class.getClassLoader()));
  }
}
