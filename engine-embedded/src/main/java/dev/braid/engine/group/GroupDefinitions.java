package dev.braid.engine.group;

import static java.util.Objects.requireNonNull;

import dev.braid.core.lineage.Cursor;
import dev.braid.core.schema.TableName;
import dev.braid.engine.capture.CaptureReader;
import dev.braid.engine.capture.Hold;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.catalog.StreamDelivery;
import dev.braid.engine.database.Database;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.syntax.ExprText;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Creates, moves and drops the groups of one stream. */
public final class GroupDefinitions {
  private final Database database;
  private final Capture capture;
  private final CaptureReader reader;
  private final StoredGroups groups;

  public GroupDefinitions(Database database, Capture capture) {
    this.database = database;
    this.capture = capture;
    reader = database.changes(capture);
    groups = new StoredGroups(database, capture);
  }

  /** Makes a group before the oldest event. */
  public void create(String group, boolean ifNotExists) {
    String name = groups.resolve(group);
    if (!groups.names().contains(name)) {
      groups.move(name, reader.earliest());
    } else if (!ifNotExists) {
      throw ErrorCode.GROUP_EXISTS.exception(
          "The stream "
              + capture.name()
              + " already has a group "
              + name
              + ". Move it with ALTER CONSUMER GROUP, or drop it first.");
    }
  }

  public void drop(String group, boolean ifExists) {
    String name = groups.resolve(group);
    if (reader.coverage().capture().isDeliveredBy(name)) {
      throw ErrorCode.IN_USE.exception(
          "The group "
              + name
              + " is the progress of the stream's own delivery. Move it with SEEK, or drop the stream.");
    }
    if (!ifExists && reader.holds().stream().noneMatch(hold -> hold.holder().equals(name))) {
      requireGroup(name);
    }
    groups.drop(name);
  }

  /** With null, it moves the group before the oldest event. */
  public void seek(String group, @Nullable Cursor target) {
    String name = groups.resolve(group);
    requireGroup(name);
    Capture now = reader.coverage().capture();
    if (now.isDeliveredBy(name)) {
      requireMovable(requireNonNull(now.delivery()));
    }
    groups.move(name, target == null ? reader.earliest() : target);
  }

  private void requireMovable(StreamDelivery delivery) {
    if (!database.streams().declare(delivery.options()).movable()) {
      throw ErrorCode.NOT_SUPPORTED.exception(
          "A "
              + delivery.kind()
              + " goes on where its output ends, so its group cannot be moved. To begin a new one, drop the stream and create it again.");
    }
  }

  private void requireGroup(String name) {
    if (!groups.names().contains(name)) {
      throw ErrorCode.GROUP_UNDEFINED.exception(
          "The stream "
              + capture.name()
              + " has no group "
              + name
              + externalHold(name)
                  .map(this::howToRelease)
                  .orElse(". SHOW CONSUMER GROUPS lists its groups."));
    }
  }

  /** A group that reads several streams holds them under its name, "on", and theirs. */
  private Optional<String> externalHold(String group) {
    String start = (group + " on ").toUpperCase(Locale.ROOT);
    return reader.holds().stream()
        .map(Hold::holder)
        .filter(holder -> (holder + " on ").toUpperCase(Locale.ROOT).startsWith(start))
        .findFirst();
  }

  private String howToRelease(String holder) {
    return " of its own, only the hold of an EXTERNAL one. Move or drop that group with the SDK, or remove its hold with ALTER "
        + (capture.isCdcObject() ? "CDC " : "CHANGE STREAM ")
        + (capture.name().equals(TableName.ALL) ? "*" : capture.name().sql())
        + " RELEASE "
        + ExprText.literal(holder)
        + ".";
  }
}
