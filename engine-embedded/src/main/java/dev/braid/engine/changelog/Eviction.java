package dev.braid.engine.changelog;

import dev.braid.core.time.Hlc;
/** The newest event that retention has removed, and how many it has removed in all. */
public record Eviction(Hlc timestamp, long lsn, long count) {}
