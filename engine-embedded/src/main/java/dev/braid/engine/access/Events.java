package dev.braid.engine.access;

import dev.braid.core.Scope;
import dev.braid.core.event.PackedEvent;
import dev.braid.engine.capture.CaptureReader;
import dev.braid.engine.changelog.ChangeQuery;
import dev.braid.engine.changelog.ChangeScan;
import java.util.EnumSet;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Events that are read as they are asked for. */
interface Events extends AutoCloseable {
  /** The next event, or null after the last. */
  @Nullable PackedEvent next();

  @Override
  void close();

  static Events scan(CaptureReader reader, ChangeQuery query) {
    ChangeScan scan = reader.scan(query, EnumSet.allOf(Scope.class));
    return new Events() {
      @Override
      public @Nullable PackedEvent next() {
        return scan.next();
      }

      @Override
      public void close() {
        scan.close();
      }
    };
  }

  /**
   * Some runs of events one after the other, of each at most {@code limit}. One is open at a time.
   */
  static Events concat(Iterator<Events> runs, long limit) {
    return new Events() {
      private @Nullable Events run;
      private long taken;

      @Override
      public @Nullable PackedEvent next() {
        while (run != null || runs.hasNext()) {
          if (run == null) {
            run = runs.next();
            taken = 0;
          }
          PackedEvent event = taken++ < limit ? run.next() : null;
          if (event != null) {
            return event;
          }
          close();
        }
        return null;
      }

      @Override
      public void close() {
        if (run != null) {
          run.close();
          run = null;
        }
      }
    };
  }
}
