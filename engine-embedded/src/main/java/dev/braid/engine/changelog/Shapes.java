package dev.braid.engine.changelog;

import dev.braid.core.event.EventShape;
import dev.braid.engine.table.Table;

/** Gives the shape of the events that a table has in one version of its schema. */
public interface Shapes {
  EventShape of(Table table, int version);
}
