package dev.braid.delivery;

import dev.braid.core.BraidException;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * Builds one kind of {@link Output} from named options. It is found by {@link ServiceLoader}, and
 * must load without its optional library.
 */
public interface OutputKind {
  /** The value of the option {@code DELIVERY}, in lower case. */
  String name();

  /** The options that it takes, in upper case. */
  List<String> options();

  /** Whether it also takes options with a dot in their names. See {@link Options#settings}. */
  default boolean takesSettings() {
    return false;
  }

  /**
   * The options that the target of {@code braid relay} stands for, or null if it is not of this
   * kind.
   */
  default @Nullable Map<String, String> optionsOf(String target) {
    return null;
  }

  /** A value for {@code SECRET}, if this kind needs one and SQL is to make it up. */
  default @Nullable String newSecret() {
    return null;
  }

  /**
   * Checks the values, and touches nothing.
   *
   * @throws BraidException if one is wrong or a library is missing
   */
  Output build(Options options);
}
