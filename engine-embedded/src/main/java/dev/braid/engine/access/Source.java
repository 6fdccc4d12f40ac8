package dev.braid.engine.access;

import dev.braid.engine.names.Heading;

/** What a query reads from. */
public interface Source {
  Heading heading();

  /** Plans a read. It may give rows that fail the condition, so the caller still filters. */
  Access access(Demand demand);
}
