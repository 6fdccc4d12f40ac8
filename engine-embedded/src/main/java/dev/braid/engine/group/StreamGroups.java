package dev.braid.engine.group;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import com.google.common.collect.MapMaker;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.BraidException;
import dev.braid.core.Position;
import dev.braid.core.StreamReplacedException;
import dev.braid.core.checkpoint.CheckpointStore;
import dev.braid.core.delivery.DeliveryProvider;
import dev.braid.core.event.PackedEvent;
import dev.braid.core.group.Groups;
import dev.braid.core.group.Use;
import dev.braid.core.jdbc.DriverSource;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Progress;
import dev.braid.core.schema.Identifiers;
import dev.braid.core.schema.TableName;
import dev.braid.core.time.Hlc;
import dev.braid.engine.capture.CaptureReader;
import dev.braid.engine.capture.Eviction;
import dev.braid.engine.capture.Hold;
import dev.braid.engine.capture.Lsns;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.catalog.Coverage;
import dev.braid.engine.catalog.StreamDelivery;
import dev.braid.engine.database.Database;
import dev.braid.engine.error.EngineException;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.feed.CaptureFeed;
import dev.braid.engine.syntax.ExprText;
import dev.braid.engine.table.Table;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The groups of one stream in the database's own store. They are the SDK's groups, so each can be
 * listed, moved and dropped from SQL, from Java and from the command, whoever reads for it.
 */
public final class StreamGroups implements Consumption {
  private static final int LONGEST_NAME = 1000;

  /** A polled group's hold is written again when it is this old, and not with every commit. */
  private static final Duration RENEWAL = Duration.ofSeconds(10);

  /** A store makes sure of its table when it is first used, which is not to be repeated. */
  private static final Map<Database, CheckpointStore> STORES = new MapMaker().weakKeys().makeMap();

  private interface Work<T> {
    T run() throws SQLException;
  }

  private final Database database;
  private final Capture capture;
  private final CaptureReader reader;
  private final Lsns lsns;
  private final Groups groups;

  public StreamGroups(Database database, Capture capture) {
    this.database = database;
    this.capture = capture;
    reader = database.changes(capture);
    lsns = reader.lsns();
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

  @Override
  public StreamSummary summary() {
    Coverage coverage = reader.coverage();
    Eviction evicted = reader.evicted();
    return new StreamSummary(
        capture.name(),
        capture.isCdcObject(),
        capture.tables() == null ? List.of() : coverage.tables().stream().map(Table::name).toList(),
        capture.options().given(),
        coverage.capture().paused(),
        capture.created().toInstant(),
        lsns.oldest(),
        evicted == null ? 0 : evicted.count(),
        Lists.transform(reader.holdsOnOldChanges(), Hold::holder),
        delivery(coverage.capture().delivery()));
  }

  private @Nullable DeliverySummary delivery(@Nullable StreamDelivery delivery) {
    if (delivery == null) {
      return null;
    }
    String group = DeliveryProvider.GROUP;
    Groups.Standing standing =
        names().contains(group)
            ? call(() -> Optional.ofNullable(groups.standing(group))).orElse(null)
            : null;
    return new DeliverySummary(
        delivery.kind(),
        delivery.target(),
        database.streams().deliveryStatus(capture.name()),
        delivery.isFinished()
            ? Duration.ZERO
            : lag(standing == null ? reader.earliest() : cursor(standing.position())));
  }

  /** The age of the oldest event after a cursor. */
  private Duration lag(Cursor reached) {
    PackedEvent next = lsns.firstAfter(reached);
    return Duration.ofMillis(
        next == null ? 0 : Math.max(0, database.clock().millis() - next.timestamp().epochMilli()));
  }

  @Override
  public List<GroupSummary> groups() {
    Map<String, Hold> holds = Maps.uniqueIndex(reader.holds(), Hold::holder);
    Map<String, GroupSummary> summaries = new TreeMap<>();
    for (String name : names()) {
      Groups.Standing standing =
          call(() -> Optional.ofNullable(groups.standing(name))).orElse(null);
      if (standing != null) {
        summaries.put(
            name,
            summary(
                name,
                kind(standing.use()),
                cursor(standing.position()),
                standing.members(),
                holds.get(name)));
      }
    }
    holds.forEach(
        (holder, hold) ->
            summaries.computeIfAbsent(
                holder,
                name ->
                    summary(
                        name, GroupSummary.Kind.EXTERNAL, Cursor.after(hold.after()), 0, hold)));
    return List.copyOf(summaries.values());
  }

  private static GroupSummary.Kind kind(Use use) {
    return switch (use) {
      case UNSETTLED -> GroupSummary.Kind.UNUSED;
      case POLLS -> GroupSummary.Kind.POLLED;
      case EVENTS, TRANSACTIONS, TURNS -> GroupSummary.Kind.WORKERS;
    };
  }

  private GroupSummary summary(
      String name, GroupSummary.Kind kind, Cursor reached, int members, @Nullable Hold hold) {
    long lsn = lsns.lsnAt(reached);
    long lost = lsns.lostAfter(lsn);

    return new GroupSummary(
        name,
        kind,
        lsn,
        lag(reached),
        lost,
        members,
        hold == null ? null : hold.after().toInstant());
  }

  @Override
  public long committed(String group) {
    return poll(group, () -> position(reader.earliest()), known -> known);
  }

  @Override
  public long commit(String group, long lsn) {
    return advance(group, 0, lsn, () -> position(reader.earliest()));
  }

  @Override
  public long commitFrom(String group, long from, long lsn) {
    return advance(
        group,
        from,
        lsn,
        () -> {
          throw ErrorCode.GROUP_UNDEFINED.exception(
              "The stream "
                  + capture.name()
                  + " has no group "
                  + group
                  + ", so nothing was committed. It may have been dropped. A poll with no ack creates it.");
        });
  }

  private long advance(String group, long from, long lsn, Supplier<Position> ifNew) {
    Position target = position(lsns.cursorAfter(lsn));
    return poll(
        group,
        ifNew,
        known -> {
          long reached = lsns.lsnAt(cursor(known));
          return from <= reached && reached < lsn ? target : known;
        });
  }

  @Override
  public long priorLsn() {
    return capture.priorLsn();
  }

  private long poll(String group, Supplier<Position> ifNew, UnaryOperator<Position> move) {
    String name = resolve(group);
    if (capture.delivery() != null && name.equals(DeliveryProvider.GROUP)) {
      throw ErrorCode.IN_USE.exception(
          "The group "
              + name
              + " is the stream's delivery, so it cannot be polled. Use another name.");
    }
    Groups.Standing standing =
        call(
            () ->
                groups.poll(
                    name,
                    stored -> move.apply(stored.filter(this::isOfThisStream).orElseGet(ifNew))));
    if (standing.use() != Use.POLLS) {
      throw ErrorCode.IN_USE.exception(
          "The group "
              + name
              + " is shared by SDK workers, so it cannot be polled. Use another name, or move the group with SEEK first.");
    }
    Cursor reached = cursor(standing.position());
    Instant stale = database.clock().instant().minus(RENEWAL);
    if (reader.holds().stream()
        .noneMatch(hold -> hold.holder().equals(name) && hold.seenAt().isAfter(stale))) {
      reader.hold(name, neededAfter(reached));
    }
    return lsns.lsnAt(reached);
  }

  /**
   * A group does not hold the events that its stream hides, but it does hold the count of its loss.
   */
  private Hlc neededAfter(Cursor reached) {
    Hlc now = reader.state().resolved();
    PackedEvent next = lsns.firstAfter(reached);
    if (lsns.lostAfter(lsns.lsnAt(reached)) > 0) {
      return reached.resolved();
    }
    return next == null ? now : new Hlc(next.version() - 1);
  }

  /** A group that a dropped change stream has left, by racing the DROP, counts as dropped too. */
  private boolean isOfThisStream(Position position) {
    String identity = position.parts().get(0).identity();
    if (!identity.equals(capture.identity()) && !capture.isChangeStream()) {
      throw new StreamReplacedException(capture.name(), identity);
    }
    return identity.equals(capture.identity());
  }

  @Override
  public Position after(long lsn) {
    return position(Comparators.max(lsns.cursorAfter(lsn), reader.earliest()));
  }

  @Override
  public long oldestLsn() {
    return lsns.oldest();
  }

  @Override
  public long lostAfter(long lsn) {
    return lsns.lostAfter(lsn);
  }

  /** Makes a group before the oldest event. */
  public void create(String group, boolean ifNotExists) {
    String name = resolve(group);
    if (!names().contains(name)) {
      move(name, reader.earliest());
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
    String name = resolve(group);
    if (reader.coverage().capture().isDeliveredBy(name)) {
      throw ErrorCode.IN_USE.exception(
          "The group "
              + name
              + " is the progress of the stream's own delivery. Move it with SEEK, or drop the stream.");
    }
    if (!ifExists && reader.holds().stream().noneMatch(hold -> hold.holder().equals(name))) {
      requireGroup(name);
    }
    call(() -> groups.drop(name));
  }

  /** With null, it moves the group before the oldest event. */
  public void seek(String group, @Nullable Cursor target) {
    String name = resolve(group);
    requireGroup(name);
    Capture now = reader.coverage().capture();
    if (now.isDeliveredBy(name) && requireNonNull(now.delivery()).kind().equals("binlog")) {
      throw ErrorCode.NOT_SUPPORTED.exception(
          "A binlog goes on where its files end, so its group cannot be moved. To begin a new binlog, drop the stream and create it again.");
    }
    move(name, target == null ? reader.earliest() : target);
  }

  private void move(String name, Cursor target) {
    call(
        () -> {
          groups.seek(name, position(target));
          return true;
        });
  }

  private void requireGroup(String name) {
    if (!names().contains(name)) {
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

  /** The SDK's names are exact, so a new name keeps its case, and a bare one matches in any. */
  private String resolve(String group) {
    reader.coverage();
    if (group.isBlank() || group.length() > LONGEST_NAME) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "A group's name must have 1 to " + LONGEST_NAME + " characters.");
    }
    List<String> quoted = group.startsWith("\"") ? Identifiers.parse(group) : List.of();
    if (quoted.size() == 1) {
      return quoted.get(0);
    }
    List<String> names = names();
    return names.contains(group)
        ? group
        : names.stream().filter(group::equalsIgnoreCase).findFirst().orElse(group);
  }

  /** Asking the store would create its table. */
  private List<String> names() {
    return database.catalog().findTable(Capture.GROUPS) == null ? List.of() : call(groups::names);
  }

  private Position position(Cursor cursor) {
    return new Position(
        List.of(new Position.Part(capture.name(), capture.identity(), Progress.from(cursor))));
  }

  private static Cursor cursor(Position position) {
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
