package dev.braid.engine.database;

import dev.braid.engine.error.ErrorCode;
import java.time.Clock;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The running engines of this JVM: one for each location, for as long as it has handles or is in
 * memory.
 */
final class Engines {
  /** Its monitor orders the opening and closing of one location, and holds up no other. */
  private static final class Slot {
    @Nullable Engine engine;
    int handles;
    boolean retired;
  }

  private static final Map<DatabaseUrl, Slot> SLOTS = new ConcurrentHashMap<>();

  private static final Map<String, Engine> BY_OWN_URL = new ConcurrentHashMap<>();

  private Engines() {}

  /**
   * The running engine that has this {@link Engine#ownUrl}. It takes no slot's monitor, so
   * deliveries can work while it starts and stops.
   */
  static @Nullable Engine owning(String url) {
    return BY_OWN_URL.get(url);
  }

  /** A null clock takes the running engine's, or else the system's. */
  static Engine acquire(DatabaseUrl location, @Nullable Clock clock) {
    while (true) {
      Slot slot = SLOTS.computeIfAbsent(location, unused -> new Slot());
      synchronized (slot) {
        if (!slot.retired) {
          return join(location, slot, clock);
        }
      }
    }
  }

  private static Engine join(DatabaseUrl location, Slot slot, @Nullable Clock clock) {
    if (slot.engine == null) {
      try {
        slot.engine = Engine.start(location, clock == null ? Clock.systemUTC() : clock);
        BY_OWN_URL.put(slot.engine.ownUrl, slot.engine);
        slot.engine.deliveries.start();
      } catch (RuntimeException e) {
        retire(location, slot);
        throw e;
      }
    } else if (clock != null && !clock.equals(slot.engine.timeline.clock())) {
      throw ErrorCode.CANNOT_OPEN.exception(
          location.url()
              + " is running with another clock. Give the clock when it is first opened, or use another name.");
    }
    slot.handles++;
    return slot.engine;
  }

  static void release(DatabaseUrl location, Engine engine) {
    withSlot(
        location,
        slot -> {
          if (engine.equals(slot.engine) && --slot.handles == 0 && location.directory() != null) {
            retire(location, slot);
          }
        });
  }

  static void drop(DatabaseUrl location) {
    withSlot(location, slot -> retire(location, slot));
  }

  private static void withSlot(DatabaseUrl location, Consumer<Slot> work) {
    Slot slot = SLOTS.get(location);
    if (slot != null) {
      synchronized (slot) {
        work.accept(slot);
      }
    }
  }

  private static void retire(DatabaseUrl location, Slot slot) {
    try {
      if (slot.engine != null) {
        slot.engine.deliveries.stop();
        BY_OWN_URL.remove(slot.engine.ownUrl);
        slot.engine.stop();
      }
    } finally {
      slot.engine = null;
      slot.retired = true;
      SLOTS.remove(location, slot);
    }
  }
}
