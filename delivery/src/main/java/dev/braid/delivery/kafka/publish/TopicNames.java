package dev.braid.delivery.kafka.publish;

import dev.braid.core.BraidException;
import dev.braid.core.schema.TableName;
import java.util.Locale;
import java.util.regex.Pattern;

/** Kafka's rule for the names of topics. */
public final class TopicNames {
  private static final int LONGEST = 249;
  private static final Pattern ILLEGAL = Pattern.compile("[^a-zA-Z0-9._-]");

  private TopicNames() {}

  /** A table's name, with a character that Kafka refuses written as in {@code _u0020_}. */
  public static String of(TableName table) {
    return ILLEGAL
        .matcher(table.toString())
        .replaceAll(found -> String.format(Locale.ROOT, "_u%04x_", found.group().codePointAt(0)));
  }

  /** Refuses the value of an option that can be no topic's name. */
  public static void requireLegal(String option, String name) {
    if (name.length() > LONGEST
        || ILLEGAL.matcher(name).find()
        || name.equals(".")
        || name.equals("..")
        || name.startsWith(PositionLog.PREFIX)) {
      throw new BraidException(
          option
              + " gives no name that a topic can have. Use up to "
              + LONGEST
              + " letters, digits, dots, dashes and underscores, and do not begin with "
              + PositionLog.PREFIX
              + ".");
    }
  }
}
