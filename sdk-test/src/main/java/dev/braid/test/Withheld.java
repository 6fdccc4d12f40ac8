package dev.braid.test;

import dev.braid.core.ChangeEvent;
import java.util.function.Predicate;

/** Something that has happened on a {@link SimulatedPhoenix}, and that readers cannot see yet. */
public final class Withheld {
  enum Kind {
    EVENTS,
    EXPIRIES,
    LINEAGE,
    END_TIMES,
    ENABLING
  }

  final Kind kind;
  private final Mirror mirror;
  private Predicate<ChangeEvent> shown = event -> false;
  private boolean indexed;
  private boolean revealed;

  Withheld(Kind kind, Mirror mirror) {
    this.kind = kind;
    this.mirror = mirror;
  }

  /** Shows all of it. */
  public void reveal() {
    mirror.change(() -> revealed = true);
  }

  /** Shows some of the events, as a write that lands piece by piece does. */
  public void reveal(Predicate<ChangeEvent> which) {
    mirror.change(() -> shown = shown.or(which));
  }

  /**
   * Shows the events' index rows, which Phoenix writes before the table's. They give no event yet.
   */
  public void revealIndexRows() {
    mirror.change(() -> indexed = true);
  }

  boolean hides(Kind what) {
    return kind == what && !revealed;
  }

  boolean shows(ChangeEvent event) {
    return !(hides(Kind.EVENTS) || hides(Kind.EXPIRIES)) || shown.test(event);
  }

  boolean isIndexed() {
    return indexed;
  }
}
