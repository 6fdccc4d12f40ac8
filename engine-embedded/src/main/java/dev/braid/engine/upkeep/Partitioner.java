package dev.braid.engine.upkeep;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.braid.core.schema.TableName;
import dev.braid.engine.commit.Committer;
import dev.braid.engine.partition.Region;
import dev.braid.engine.partition.Regions;
import dev.braid.engine.storage.Entries;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.Store;
import dev.braid.engine.storage.View;
import dev.braid.engine.table.Table;
import dev.braid.engine.timeline.Timeline;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Splits and merges partitions, on request and by size. No row moves, so each is one small write.
 */
public final class Partitioner {
  /** One split or merge, which reports the partitions that it changes. */
  private interface Change {
    Regions apply(Table table, long timestamp, Consumer<Region> changed);
  }

  /** Neighbours merge when together they are this many times smaller than what splits. */
  private static final int MERGE_RATIO = 4;

  private final Store store;
  private final Timeline timeline;
  private final Committer committer;

  public Partitioner(Store store, Timeline timeline, Committer committer) {
    this.store = store;
    this.timeline = timeline;
    this.committer = committer;
  }

  /** Splits at the values of the leading key columns; in a salted table, in every bucket. */
  public void split(TableName name, List<? extends @Nullable Object> values) {
    change(
        timeline.catalog().table(name),
        (table, timestamp, changed) -> {
          Regions regions = table.regions();
          List<byte[]> keys = table.keys().inEveryBucket(table.keys().shortBoundary(values));
          List<byte[]> filled = table.keys().inEveryBucket(table.keys().boundary(values));
          for (int bucket = 0; bucket < keys.size(); bucket++) {
            // SPLIT ON may have made this boundary already, in its longer form.
            byte[] start = regions.holding(filled.get(bucket)).startKey();
            byte[] key = keys.get(bucket);
            regions =
                regions.split(
                    Arrays.compareUnsigned(start, key) > 0 ? start : key, true, timestamp, changed);
          }
          return regions;
        });
  }

  /** Merges the neighbours that hold two keys; in a salted table, in every bucket. */
  public void merge(
      TableName name,
      List<? extends @Nullable Object> first,
      List<? extends @Nullable Object> second) {
    change(
        timeline.catalog().table(name),
        (table, timestamp, changed) -> {
          List<byte[]> ones = table.keys().inEveryBucket(table.keys().boundary(first));
          List<byte[]> others = table.keys().inEveryBucket(table.keys().boundary(second));
          Regions regions = table.regions();
          for (int bucket = 0; bucket < ones.size(); bucket++) {
            regions = regions.merge(ones.get(bucket), others.get(bucket), timestamp, changed);
          }
          return regions;
        });
  }

  private void change(Table known, Change change) {
    committer.write(
        step -> {
          Table table = step.catalog().current(known);
          step.put(
              table.withRegions(
                  change.apply(
                      table,
                      step.nextMillisecond(),
                      region -> region.save(table.id(), step.batch()))));
        });
  }

  /**
   * Splits the partitions that have grown too large and merges those that have shrunk, once over.
   *
   * @return whether another round may find more to do
   */
  boolean balance(Table table) {
    long limit = table.properties().splitBytes();
    List<Region> open = table.regions().open();
    boolean changed = false;
    int place = 0;
    while (place < open.size()) {
      Region region = open.get(place++);
      if (region.bytes() > limit) {
        changed |= splitIfLarge(table, region, limit);
      } else if (place < open.size()
          && mergeIfSmall(table, region, open.get(place), limit / MERGE_RATIO)) {
        changed = true;
        place++;
      }
    }
    return changed;
  }

  private boolean splitIfLarge(Table table, Region region, long limit) {
    byte[] middle = measure(table, region);
    if (middle == null || region.bytes() <= limit) {
      return false;
    }
    change(
        table,
        (current, timestamp, changed) ->
            isUnchanged(current, region)
                ? current.regions().split(middle, false, timestamp, changed)
                : current.regions());
    return true;
  }

  private boolean mergeIfSmall(Table table, Region left, Region right, long limit) {
    if (right.isPinned() || left.bytes() + right.bytes() >= limit) {
      return false;
    }
    measure(table, left);
    measure(table, right);
    if (left.bytes() + right.bytes() >= limit) {
      return false;
    }
    change(
        table,
        (current, timestamp, changed) ->
            isUnchanged(current, left) && isUnchanged(current, right)
                ? current.regions().merge(left.startKey(), right.startKey(), timestamp, changed)
                : current.regions());
    return true;
  }

  private static boolean isUnchanged(Table table, Region region) {
    return region.equals(table.regions().find(region.number()));
  }

  /**
   * Corrects a partition's size. Gives the key near its middle, or null if it has under two rows.
   */
  @CanIgnoreReturnValue
  private byte @Nullable [] measure(Table table, Region region) {
    long believed = region.bytes();
    long size = 0;
    byte[] middle = null;
    try (View view = store.view()) {
      Entries rows =
          view.entries(
              Family.ROWS,
              Layout.row(table.id(), region.startKey()),
              Layout.rowsBefore(table.id(), region.endKey()));
      for (boolean more = rows.first(); more; more = rows.next()) {
        if (size > 0 && (middle == null || size <= believed / 2)) {
          middle = rows.key();
        }
        size += (long) rows.key().length + rows.value().length;
      }
    }
    region.grow(size - believed);
    if (middle != null && Math.abs(believed - size) > size / 3) {
      // The key was chosen for a size that was far off.
      return measure(table, region);
    }
    return middle == null ? null : Layout.saltedKey(middle);
  }

  /** Stores the sizes that have changed, so that a restart need not measure. */
  void saveSizes(Predicate<Table> among) {
    committer.write(
        step -> {
          for (Table table : step.catalog().tables().stream().filter(among).toList()) {
            table.regions().open().stream()
                .filter(Region::hasUnsavedSize)
                .forEach(region -> region.save(table.id(), step.batch()));
          }
        });
  }
}
