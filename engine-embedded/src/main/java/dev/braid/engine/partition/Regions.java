package dev.braid.engine.partition;

import com.google.common.collect.Lists;
import dev.braid.core.lineage.Partition;
import dev.braid.core.time.Hlc;
import dev.braid.engine.error.ErrorCode;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.Store;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The partitions that a table has had and has not forgotten. The open ones cover its keys exactly.
 * A partition has all its parents here or none. Immutable.
 */
public final class Regions {
  /** By number. The last is open, so no number is used twice. */
  private final List<Region> all;

  private final List<Region> open;

  private Regions(List<Region> all, List<Region> open) {
    this.all = all;
    this.open = open;
  }

  /** A new table's partitions, divided at some salted keys. */
  public static Regions roots(Collection<byte[]> boundaries, long created) {
    TreeSet<byte[]> starts = new TreeSet<>(Arrays::compareUnsigned);
    starts.add(new byte[0]);
    starts.addAll(boundaries);
    List<Region> roots = new ArrayList<>();
    for (byte[] start : starts) {
      roots.add(
          Region.open(roots.size(), List.of(), start, starts.higher(start), true, created, 0));
    }
    return new Regions(roots, roots);
  }

  public static Regions load(Store store, int table) {
    List<Region> all = new ArrayList<>();
    store.readRecords(Layout.meta(table, Layout.Section.PARTITION), in -> all.add(Region.read(in)));
    return new Regions(
        all,
        all.stream()
            .filter(region -> region.end() == Region.OPEN)
            .sorted(Comparator.comparing(Region::startKey, Arrays::compareUnsigned))
            .toList());
  }

  /** In key order. */
  public List<Region> open() {
    return Collections.unmodifiableList(open);
  }

  /** Parents first. */
  public List<Region> closed() {
    return all.stream().filter(region -> region.end() != Region.OPEN).toList();
  }

  /** A partition that is not forgotten, as none is that has an event in the log. */
  public Region get(int number) {
    return all.get(indexOf(number));
  }

  public @Nullable Region find(int number) {
    int index = indexOf(number);
    return index < 0 ? null : all.get(index);
  }

  public @Nullable Region find(String id) {
    Region numbered = find(Region.numberIn(id));
    return numbered != null && numbered.id().equals(id) ? numbered : null;
  }

  /** Negative if there is none. Holes are among the old numbers, so most are found at once. */
  private int indexOf(int number) {
    long guess = (long) all.size() - nextNumber() + number;
    return guess >= 0 && guess < all.size() && all.get((int) guess).number() == number
        ? (int) guess
        : Collections.binarySearch(Lists.transform(all, Region::number), number);
  }

  private int nextNumber() {
    return all.get(all.size() - 1).number() + 1;
  }

  /** The open partition that has a salted key. */
  public Region holding(byte[] key) {
    return open.get(placeOf(key));
  }

  private int placeOf(byte[] key) {
    int low = 0;
    int high = open.size() - 1;
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (Arrays.compareUnsigned(open.get(middle).startKey(), key) <= 0) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  /** The timestamp of the last split or merge, or else of the table's creation. */
  public long changed() {
    return all.get(all.size() - 1).start();
  }

  /**
   * Divides the partition that has a key, so that the key starts the second child. A boundary that
   * is there already stays, and is pinned if asked.
   *
   * @param changed is given each partition that has to be saved
   */
  public Regions split(byte[] key, boolean pinned, long timestamp, Consumer<Region> changed) {
    int place = placeOf(key);
    Region parent = open.get(place);
    if (Arrays.equals(parent.startKey(), key)) {
      return pinned && !parent.isPinned() ? pin(place, changed) : this;
    }
    List<Integer> parents = List.of(parent.number());
    long half = parent.bytes() / 2;
    return replace(
        place,
        List.of(
            Region.open(
                nextNumber(), parents, parent.startKey(), key, parent.isPinned(), timestamp, half),
            Region.open(nextNumber() + 1, parents, key, parent.endKey(), pinned, timestamp, half)),
        changed);
  }

  private Regions pin(int place, Consumer<Region> changed) {
    Regions next = copy();
    Region pinned = open.get(place).pin();
    next.all.set(indexOf(pinned.number()), pinned);
    next.open.set(place, pinned);
    changed.accept(pinned);
    return next;
  }

  /** Joins the neighbouring partitions that have two keys; see {@link #split}. */
  public Regions merge(byte[] oneKey, byte[] otherKey, long timestamp, Consumer<Region> changed) {
    int one = placeOf(oneKey);
    int other = placeOf(otherKey);
    if (Math.abs(one - other) != 1) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          (one == other
                  ? "The two keys are in one partition."
                  : "The two keys' partitions are not neighbours.")
              + " Give a key from each of two partitions that touch; SYSTEM.CDC_STREAM lists their bounds.");
    }
    int place = Math.min(one, other);
    Region left = open.get(place);
    Region right = open.get(place + 1);
    Region child =
        Region.open(
            nextNumber(),
            List.of(left.number(), right.number()),
            left.startKey(),
            right.endKey(),
            left.isPinned(),
            timestamp,
            left.bytes() + right.bytes());
    return replace(place, List.of(child), changed);
  }

  private Regions replace(int place, List<Region> children, Consumer<Region> changed) {
    Regions next = copy();
    Region child = children.get(0);
    for (int parent : child.parents()) {
      next.all.set(indexOf(parent), next.open.remove(place).closedAt(child.start()));
      changed.accept(next.get(parent));
    }
    next.all.addAll(children);
    next.open.addAll(place, children);
    children.forEach(changed);
    return next;
  }

  private Regions copy() {
    return new Regions(new ArrayList<>(all), new ArrayList<>(open));
  }

  /** The numbers of the parents of some partitions, of their parents, and so on. */
  public Set<Integer> ancestorsOf(Set<String> ids) {
    Set<Integer> ancestors = new HashSet<>();
    for (Region region : Lists.reverse(all)) {
      if (ids.contains(region.id()) || ancestors.contains(region.number())) {
        ancestors.addAll(region.parents());
      }
    }
    return ancestors;
  }

  /** The ids of some partitions, in their order, each with those of its children. */
  public Map<String, List<String>> childrenOf(List<Region> parents) {
    Map<String, List<String>> children = new LinkedHashMap<>();
    parents.forEach(parent -> children.put(parent.id(), new ArrayList<>()));
    for (Region child : all) {
      parentIds(child).stream()
          .map(children::get)
          .filter(Objects::nonNull)
          .forEach(ids -> ids.add(child.id()));
    }
    return children;
  }

  /**
   * Forgets closed partitions, among which are all their ancestors and their partners in merges.
   */
  public Regions without(List<Region> forgotten) {
    Regions next = copy();
    next.all.removeAll(new HashSet<>(forgotten));
    return next;
  }

  private List<String> parentIds(Region child) {
    return child.parents().stream()
        .map(this::find)
        .filter(Objects::nonNull)
        .map(Region::id)
        .toList();
  }

  /**
   * The partitions as seen by someone who watched from one timestamp to another, parents first. One
   * whose parents are forgotten takes over their lifetime, so a reader who starts early is given a
   * cursor in it that is as early, and learns of what they have lost.
   */
  public List<Partition> seenBetween(Hlc from, Hlc to) {
    return all.stream()
        .filter(region -> region.end() > from.value() && region.start() < to.value())
        .map(
            region -> {
              List<String> parents = region.start() < from.value() ? List.of() : parentIds(region);
              long start =
                  parents.isEmpty() ? Math.min(region.start(), from.value()) : region.start();
              return new Partition(
                  region.id(),
                  parents,
                  new Hlc(start).toInstant(),
                  region.end() < to.value() ? new Hlc(region.end()).toInstant() : null,
                  hex(region.startKey()),
                  hex(region.endKey()));
            })
        .toList();
  }

  private static String hex(byte @Nullable [] key) {
    return key == null ? "" : HexFormat.of().formatHex(key);
  }
}
