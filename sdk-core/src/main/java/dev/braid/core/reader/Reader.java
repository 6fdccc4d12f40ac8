package dev.braid.core.reader;

import com.google.common.primitives.Longs;
import dev.braid.core.ChangesExpiredException;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.lineage.Partition;
import dev.braid.core.lineage.Progress;
import dev.braid.core.lineage.Topology;
import dev.braid.core.machine.Command;
import dev.braid.core.machine.Outbox;
import dev.braid.core.source.Feed;
import dev.braid.core.source.Page;
import dev.braid.core.source.Read;
import dev.braid.core.time.Hlc;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads the partitions of one stream that it is given, side by side, and no further ahead than its
 * limits allow. Which partitions are ready is for its owner to say.
 */
public final class Reader {
  private static final int MAX_READS = 4;

  /** A watched stream is read this often with no commit, so that its resolved timestamp moves. */
  private static final long HEARTBEAT = Duration.ofSeconds(1).toNanos();

  private static final long SLOWEST_HEARTBEAT = Duration.ofSeconds(5).toNanos();
  private static final long BOUNDED_HEARTBEAT = Duration.ofMillis(20).toNanos();

  /** Lanes that are this close in commit time become one. */
  private static final long JOIN_MILLIS = 2_000;

  /** The reader's owner. */
  public interface Listener {
    /** A page has come, and the cursors have moved past it. */
    void onPage(Page page, List<Share> shares, boolean anyDrained);

    /** The topology has changed. */
    void onLineage();
  }

  private record Reply(Page page, @Nullable Topology topology) {}

  private final Feed feed;
  private final Reading reading;
  private final LongSupplier clock;
  private final Listener listener;
  private final LineageWatch lineage;
  private final Set<Lane> lanes = new LinkedHashSet<>();
  private int reads;
  private long wakes;
  private long heartbeat = HEARTBEAT;
  long unfinishedBytes;

  /** With {@code whole}, the stream has the one partition {@link Partition#ALL}. */
  public Reader(Feed feed, Reading reading, boolean whole, LongSupplier clock, Listener listener) {
    this.feed = feed;
    this.reading = reading;
    this.clock = clock;
    this.listener = listener;
    this.lineage = new LineageWatch(feed, whole, clock, this::onLineage);
  }

  /** A topology that is no older than a progress, or null until one has been read. */
  public @Nullable Topology topologyFor(Progress progress) {
    return lineage.topologyFor(progress);
  }

  /** Starts to read a partition. With {@code apart} it shares no read until it has caught up. */
  public Slot open(String partition, Cursor after, boolean apart) {
    Slot slot = new Slot(this, partition, after);
    if (after.phase() != Cursor.Phase.ENDED) {
      lanes.add(new Lane(slot, apart));
    }
    return slot;
  }

  /** Says that the cursors of idle partitions are looked at only every so many nanoseconds. */
  public void setIdleInterval(long nanos) {
    heartbeat = Longs.constrainToRange(nanos, HEARTBEAT, SLOWEST_HEARTBEAT);
  }

  public void wake() {
    wakes++;
  }

  /**
   * Whether late events from before the last wake may be unread or unfinished. No cursor shows
   * that, as they lie behind it.
   */
  public boolean mayOweLateEvents() {
    return !feed.isCommitOrdered()
        && lanes.stream()
            .anyMatch(
                lane ->
                    !lane.slots.isEmpty()
                        && (lane.wakesAnswered != wakes || lane.unfinishedBytes > 0));
  }

  /** The least resolved timestamp of the partitions that are not drained. */
  public Hlc behind() {
    Hlc least = Hlc.MAX;
    for (Lane lane : lanes) {
      if (!lane.slots.isEmpty()
          && !lane.cursor.isDrained()
          && resolved(lane).compareTo(least) < 0) {
        least = resolved(lane);
      }
    }
    return least;
  }

  /** Takes the partitions whose events fill a lane out of it, so that the others can go on. */
  public void setApartStuck() {
    for (Lane lane : List.copyOf(lanes)) {
      if (lane.slots.size() > 1 && !lane.inFlight && !hasRoom(lane)) {
        Iterator<Slot> fullest =
            lane.slots.values().stream()
                .sorted(Comparator.comparingLong(slot -> -slot.unfinishedBytes))
                .toList()
                .iterator();
        while (lane.slots.size() > 1 && lane.unfinishedBytes > 0 && !hasRoom(lane)) {
          setApart(fullest.next());
        }
      }
    }
  }

  /**
   * Asks for the reads that are due.
   *
   * @param urgentUpTo a lane that is no further than this is read even if it has no room
   */
  public void poll(Outbox outbox, @Nullable Hlc urgentUpTo) {
    long now = clock.getAsLong();
    lanes.removeIf(lane -> lane.slots.isEmpty());
    if (feed.isCommitOrdered() && lanes.size() > 1) {
      joinLanes();
    }
    long interval = pollInterval();
    List<Lane> sent = new ArrayList<>(0);
    for (Iterator<Lane> all = lanes.iterator(); all.hasNext() && reads < MAX_READS; ) {
      Lane lane = all.next();
      if (mayRead(lane, urgentUpTo)
          && (!lane.caughtUp
              || lane.wakesSeen != wakes
              || outbox.isDue(lane.answeredAt + interval, now))
          && send(lane, outbox)) {
        all.remove();
        sent.add(lane);
      }
    }
    // Those just served go last, so that every lane gets its turn.
    lanes.addAll(sent);
    lineage.poll(outbox);
  }

  private boolean mayRead(Lane lane, @Nullable Hlc urgentUpTo) {
    if (lane.inFlight) {
      return false;
    }
    if (lane.cursor.isDrained()) {
      // The source checks that a late event's row ends on its newest change, so it must know that
      // its last page has been handled.
      return lane.unfinishedBytes == 0;
    }
    Hlc resolved = resolved(lane);
    boolean wanted =
        resolved.compareTo(reading.upTo()) < 0 || lane.slots.containsKey(Partition.SNAPSHOT);
    return wanted && (hasRoom(lane) || (urgentUpTo != null && resolved.compareTo(urgentUpTo) <= 0));
  }

  private static Hlc resolved(Lane lane) {
    return lane.slots.containsKey(Partition.SNAPSHOT) ? Hlc.MIN : lane.cursor.resolved();
  }

  /** A lane gets at most half of what is left, so that a few full ones leave room for the rest. */
  private boolean hasRoom(Lane lane) {
    ReadLimits limits = reading.limits();
    long left = limits.totalBytes() - unfinishedBytes - (long) reads * limits.pageBytes();
    return lane.unfinishedBytes < Math.min(limits.laneBytes(), left / 2);
  }

  private void joinLanes() {
    List<Lane> idle =
        lanes.stream()
            .filter(lane -> !lane.inFlight && (!lane.apart || lane.caughtUp) && hasRoom(lane))
            .filter(lane -> lane.cursor.resolved().compareTo(reading.upTo()) < 0)
            .sorted(Comparator.comparing(lane -> lane.cursor))
            .toList();
    Lane first = null;
    for (Lane lane : idle) {
      if (first == null
          || lane.cursor.timestamp().epochMilli() - first.cursor.timestamp().epochMilli()
              > JOIN_MILLIS) {
        first = lane;
      } else {
        List.copyOf(lane.slots.values()).forEach(first::add);
        first.apart = false;
        lanes.remove(lane);
      }
    }
  }

  private void setApart(Slot slot) {
    slot.close();
    lanes.add(new Lane(slot, true));
  }

  private boolean send(Lane lane, Outbox outbox) {
    Map<String, Partition> partitions = lane.partitions(lineage);
    if (partitions == null) {
      return false;
    }
    Hlc upTo = partitions.containsKey(Partition.SNAPSHOT) ? Hlc.MAX : reading.upTo();
    Read read = new Read(partitions, lane.cursor, upTo, reading.limits().pageBytes());
    long known = lineage.version();
    lane.inFlight = true;
    lane.wakesSeen = wakes;
    reads++;
    outbox.send(
        new Command<>(
            Command.Target.SOURCE,
            () -> {
              // A cursor is never seen past a split before the split itself.
              Page page = feed.read(read);
              return new Reply(page, page.lineage() > known ? feed.topology() : null);
            },
            reply -> onReply(lane, read, reply),
            failure -> onFailure(lane, read, failure)));
    return true;
  }

  private void onReply(Lane lane, Read read, Reply reply) {
    reads--;
    lane.inFlight = false;
    Page page = reply.page;
    if (reply.topology != null) {
      lineage.offer(page.lineage(), reply.topology);
    }
    List<Share> shares = lane.divide(read, page);
    shares.forEach(share -> share.slot().charge(share.weight()));
    boolean anyDrained = page.next().phase() != lane.cursor.phase();
    lane.cursor = page.next();
    lane.caughtUp = page.caughtUp();
    if (lane.caughtUp) {
      lane.wakesAnswered = lane.wakesSeen;
    }
    lane.answeredAt = clock.getAsLong();
    if (!feed.isCommitOrdered() || read.isSnapshot()) {
      for (Slot slot : List.copyOf(lane.slots.values())) {
        slot.floor = page.next();
        if (page.next().phase() == Cursor.Phase.ENDED) {
          slot.close();
        }
      }
    } else {
      anyDrained = lane.endFinished(lineage);
    }
    listener.onPage(page, shares, anyDrained);
  }

  /**
   * A gap behind a shared cursor may lie in what its partition has read, so each one asks alone.
   */
  private boolean onFailure(Lane lane, Read read, Throwable failure) {
    reads--;
    lane.inFlight = false;
    boolean certain =
        read.partitions().size() == 1
            && lane.slots.values().stream().anyMatch(slot -> slot.cursor().equals(read.after()));
    if (certain || !(failure instanceof ChangesExpiredException)) {
      List.copyOf(lane.slots.values()).forEach(Slot::close);
      return false;
    }
    List.copyOf(lane.slots.values()).forEach(this::setApart);
    return true;
  }

  private long pollInterval() {
    if (!reading.watched()) {
      return feed.pollInterval(lanes.size()).toNanos();
    }
    return reading.isBounded() ? BOUNDED_HEARTBEAT : heartbeat;
  }

  private void onLineage() {
    lanes.forEach(Lane::forgetPartitions);
    listener.onLineage();
  }
}
