package dev.braid.engine.group;

import com.google.common.collect.MapMaker;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.group.Groups;
import dev.braid.core.jdbc.DriverSource;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Progress;
import dev.braid.core.schema.Identifiers;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.database.Database;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.feed.CaptureFeed;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The groups of one stream in the database's own store. They are the SDK's groups, so each can be
 * listed, moved and dropped from SQL, from Java and from the command, whoever reads for it.
 */
final class StoredGroups {
  private static final int LONGEST_NAME = 1000;

  /** A store makes sure of its table when it is first used, which is not to be repeated. */
  private static final Map<Database, CheckpointStore> STORES = new MapMaker().weakKeys().makeMap();

  private interface Work<T> {
    T run() throws SQLException;
  }

  private final Database database;
  private final Capture capture;
  private final Groups groups;

  StoredGroups(Database database, Capture capture) {
    this.database = database;
    this.capture = capture;
    groups =
        new Groups(
            storeOf(database),
            List.of(new CaptureFeed(database, capture, Set.of())),
            () -> ThreadLocalRandom.current().nextLong());
  }

  private static CheckpointStore storeOf(Database database) {
    if (database.catalog().findTable(Capture.GROUPS) == null) {
      STORES.remove(database);
    }
    return STORES.computeIfAbsent(
        database, handle -> CheckpointStore.jdbc(DriverSource.of(handle.url())));
  }

  Groups.@Nullable Standing standing(String name) {
    return call(() -> Optional.ofNullable(groups.standing(name))).orElse(null);
  }

  /** See {@link Groups#poll}. */
  Groups.Standing poll(String name, Function<Optional<Position>, Position> move) {
    return call(() -> groups.poll(name, move));
  }

  void move(String name, Cursor target) {
    call(
        () -> {
          groups.seek(name, position(target));
          return true;
        });
  }

  void drop(String name) {
    call(() -> groups.drop(name));
  }

  /** The SDK's names are exact, so a new name keeps its case, and a bare one matches in any. */
  String resolve(String group) {
    database.catalog().coverage(capture);
    List<String> quoted = group.startsWith("\"") ? Identifiers.parse(group) : List.of();
    String name = quoted.size() == 1 ? quoted.get(0) : group;
    if (name.isBlank() || name.equals("\"\"") || name.length() > LONGEST_NAME) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "A group's name must have 1 to " + LONGEST_NAME + " characters, and not only spaces.");
    } else if (quoted.size() == 1) {
      return name;
    }
    List<String> names = names();
    return names.contains(group)
        ? group
        : names.stream().filter(group::equalsIgnoreCase).findFirst().orElse(group);
  }

  /** Asking the store would create its table. */
  List<String> names() {
    return database.catalog().findTable(Capture.GROUPS) == null ? List.of() : call(groups::names);
  }

  Position position(Cursor cursor) {
    return new Position(
        List.of(new Position.Part(capture.name(), capture.identity(), Progress.from(cursor))));
  }

  static Cursor cursor(Position position) {
    return position.parts().get(0).progress().low();
  }

  @CanIgnoreReturnValue
  private static <T> T call(Work<T> work) {
    try {
      return work.run();
    } catch (SQLException e) {
      throw EngineException.of(e);
    } catch (BraidException e) {
      throw EngineException.of(e);
    }
  }
}
