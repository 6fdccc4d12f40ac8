package dev.braid.server.console;

import dev.braid.core.lineage.Topology;
import dev.braid.core.schema.Identifiers;
import dev.braid.core.schema.TableName;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A source's streams, groups and deliveries at about one moment.
 *
 * @param taken that moment, in milliseconds
 */
record Survey(long taken, List<StreamReport> streams, List<DeliveryReport> deliveries) {
  /**
   * One stream.
   *
   * @param topology no older than the groups' checkpoints
   * @param problem why it could not be read, if so; it then has no partitions
   */
  record StreamReport(
      TableName name,
      boolean paused,
      Topology topology,
      List<GroupReport> groups,
      @Nullable String problem) {
    /** The name as the SDK takes it. */
    String id() {
      return idOf(name);
    }

    /** The group of this name, or else the one that is doing worst. */
    @Nullable GroupReport choose(@Nullable String group) {
      return groups.stream()
          .max(
              Comparator.comparing((GroupReport each) -> each.summary().name().equals(group))
                  .thenComparing(each -> each.summary().health())
                  .thenComparingLong(each -> each.summary().lag()))
          .orElse(null);
    }

    /** A link that was written by hand may have no quotes. */
    boolean isNamed(String text) {
      List<String> parts = Identifiers.parse(text);
      return parts.isEmpty() ? id().equals(text) : parts.equals(Identifiers.parse(id()));
    }

    Health health() {
      GroupReport worst = choose(null);
      return worst == null ? Health.CURRENT : worst.summary().health();
    }

    StreamSummary summary() {
      long open = topology.open().stream().filter(Lanes::holdsRows).count();
      return new StreamSummary(
          id(), name.toString(), paused, open, groups.size(), health(), problem);
    }
  }

  /**
   * What a list of streams shows.
   *
   * @param id the name as SQL text
   */
  record StreamSummary(
      String id,
      String name,
      boolean paused,
      long partitions,
      int groups,
      Health health,
      @Nullable String problem) {}

  static String idOf(TableName stream) {
    return stream.equals(TableName.ALL) ? stream.toString() : stream.sql();
  }

  /** The stream with this id, or for no id the one that is most in need of a look. */
  @Nullable StreamReport choose(@Nullable String id) {
    return streams.stream()
        .filter(stream -> id == null || stream.isNamed(id))
        .max(
            Comparator.comparing(StreamReport::health)
                .thenComparingInt(stream -> stream.groups.size()))
        .orElse(null);
  }
}
