package dev.braid.engine.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Comparators;
import dev.braid.core.bytes.ByteSink;
import dev.braid.core.time.Hlc;
import dev.braid.engine.storage.Family;
import dev.braid.engine.storage.Layout;
import dev.braid.engine.storage.Store;
import dev.braid.engine.timeline.Step;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/** Who needs a capture's changes kept. It changes only as the effect of a durable write. */
final class Holds {
  private final int owner;
  private final Map<String, Hold> byHolder = new ConcurrentSkipListMap<>();

  Holds(int owner) {
    this.owner = owner;
  }

  void load(Store store) {
    store.readRecords(
        Layout.meta(owner, Layout.Section.HOLD),
        in -> {
          Hold hold = new Hold(in.text(), new Hlc(in.varint()), Instant.ofEpochMilli(in.varint()));
          byHolder.put(hold.holder(), hold);
        });
  }

  /** By holder. */
  List<Hold> all() {
    return List.copyOf(byHolder.values());
  }

  /** Nobody needs the changes up to this timestamp. */
  Hlc least() {
    return byHolder.values().stream().map(Hold::after).reduce(Hlc.MAX, Comparators::min);
  }

  void put(Hold hold, Step step) {
    ByteSink out = new ByteSink(64);
    out.putText(hold.holder());
    out.putVarint(hold.after().value());
    out.putVarint(hold.seenAt().toEpochMilli());
    step.batch().put(Family.META, key(hold.holder()), out.toArray());
    step.whenDurable(() -> byHolder.put(hold.holder(), hold));
  }

  void release(String holder, Step step) {
    if (byHolder.containsKey(holder)) {
      step.batch().delete(Family.META, key(holder));
      step.whenDurable(() -> byHolder.remove(holder));
    }
  }

  private byte[] key(String holder) {
    return Layout.meta(owner, Layout.Section.HOLD, holder.getBytes(UTF_8));
  }
}
