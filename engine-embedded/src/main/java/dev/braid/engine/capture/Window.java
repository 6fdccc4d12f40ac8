package dev.braid.engine.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.braid.core.bytes.ByteSink;
import dev.braid.core.lineage.Cursor;
import dev.braid.core.time.Hlc;
import dev.braid.engine.catalog.Capture;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.Store;
import dev.braid.engine.timeline.Step;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The part of its tables' logs that a capture still shows. Events leave it in commit order, and
 * only then may they be deleted. It changes only as the effect of a durable write.
 */
final class Window {
  private static final List<Layout.Section> SECTIONS =
      List.of(
          Layout.Section.WINDOW,
          Layout.Section.EVICTION,
          Layout.Section.HOLD,
          Layout.Section.LOSSES);

  /**
   * Its older end.
   *
   * @param floor no event behind this is shown
   * @param evictions by partition, of the events that were shown until the floor passed them; also
   *     those of its forgotten ancestors
   * @param evicted the sum of those
   */
  record Edge(Cursor floor, Map<String, Eviction> evictions, @Nullable Eviction evicted) {
    Edge(Cursor floor, Map<String, Eviction> evictions) {
      this(floor, evictions, evictions.values().stream().reduce(Eviction::and).orElse(null));
    }
  }

  /** For a capture that is counted, how many events it shows up to a point. */
  record Tally(Cursor upTo, long shown) {}

  final Hlc created;
  final Holds holds;
  final Losses losses;

  /** Under this object's monitor: no event after the floor is older. */
  long oldest;

  private final int owner;
  private volatile Edge edge;
  private volatile Tally tally;

  Window(Store store, Capture capture) {
    owner = capture.id();
    created = capture.created();
    holds = new Holds(owner);
    losses = new Losses(store, owner);
    edge = new Edge(Cursor.after(capture.begins()), Map.of());
    tally = new Tally(edge.floor(), 0);
  }

  void load(Store store) {
    Map<String, Eviction> evictions = new TreeMap<>();
    store.readRecords(
        Layout.meta(owner, Layout.Section.EVICTION),
        in ->
            evictions.put(in.text(), new Eviction(new Hlc(in.varint()), in.varint(), in.varint())));
    store.readRecords(
        Layout.meta(owner, Layout.Section.WINDOW),
        in -> {
          edge = new Edge(Cursor.read(in), evictions);
          tally = new Tally(Cursor.read(in), in.varint());
        });
    holds.load(store);
  }

  Edge edge() {
    return edge;
  }

  Tally tally() {
    return tally;
  }

  /** Stores a floor, what was lost on the way to it, and a tally. */
  void move(Cursor floor, Map<String, Eviction> lost, Tally counted, Step step) {
    Map<String, Eviction> evictions =
        lost.isEmpty() ? edge.evictions() : new TreeMap<>(edge.evictions());
    lost.forEach(
        (partition, more) ->
            save(partition, evictions.merge(partition, more, Eviction::and), step));
    ByteSink out = new ByteSink(64);
    floor.write(out);
    counted.upTo().write(out);
    out.putVarint(counted.shown());
    step.batch().put(Family.META, Layout.meta(owner, Layout.Section.WINDOW), out.toArray());
    Edge moved = new Edge(floor, evictions);
    step.whenDurable(
        () -> {
          edge = moved;
          tally = counted;
        });
  }

  /**
   * Passes what some partitions have lost on to their children, of which only the first counts it.
   *
   * @param children by the ids of partitions that are being forgotten, parents first
   */
  void bequeath(Map<String, List<String>> children, Step step) {
    Map<String, Eviction> evictions = new TreeMap<>(edge.evictions());
    children.forEach(
        (parent, heirs) -> {
          Eviction lost = evictions.remove(parent);
          if (lost != null) {
            step.batch().delete(Family.META, evictionKey(parent));
            for (String heir : heirs) {
              Eviction share =
                  new Eviction(
                      lost.timestamp(), lost.lsn(), heir.equals(heirs.get(0)) ? lost.count() : 0);
              save(heir, evictions.merge(heir, share, Eviction::and), step);
            }
          }
        });
    Edge passedOn = new Edge(edge.floor(), evictions);
    step.whenDurable(() -> edge = passedOn);
  }

  private void save(String partition, Eviction total, Step step) {
    ByteSink out = new ByteSink(64);
    out.putText(partition);
    out.putVarint(total.timestamp().value());
    out.putVarint(total.lsn());
    out.putVarint(total.count());
    step.batch().put(Family.META, evictionKey(partition), out.toArray());
  }

  private byte[] evictionKey(String partition) {
    return Layout.meta(owner, Layout.Section.EVICTION, partition.getBytes(UTF_8));
  }

  void discard(Step step) {
    SECTIONS.forEach(
        section -> step.batch().deletePrefix(Family.META, Layout.meta(owner, section)));
    step.batch().deletePrefix(Family.DERIVED, Layout.table(owner));
  }
}
